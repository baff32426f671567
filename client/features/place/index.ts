import type { Place } from '../../core/places.ts';
import type { Feature } from '../../shell/feature.ts';
import { countryName, t } from '../../text/translate.ts';
import { Controller } from '../../ui/controller.ts';
import picker from './place-picker.html';
import './place.css';

class PlaceNameController extends Controller {
  get text(): string {
    const { position, presence, places } = this.core;
    const cell = presence.state.cell ?? position.state.cell;
    if (!cell) return t('place.none');
    if (position.state.place && cell === position.state.cell) return position.state.place.name;
    const town = places.nearest(cell);
    return town ? t('place.near', { name: town.name }) : t('place.unnamed');
  }
}

class DeviceStatusController extends Controller {
  get text(): string {
    const { device } = this.core.position.state;
    return device === 'unused' || device === 'found' ? '' : t(`place.device.${device}`);
  }
}

class PlacePickerController extends Controller {
  query = '';
  private results: Place[] = [];
  private searched: string | undefined;
  private unsubscribe: (() => void) | undefined;

  $onInit(): void {
    void this.core.places.load();
  }

  $onDestroy(): void {
    this.unsubscribe?.();
  }

  get matches(): Place[] {
    if (this.core.places.state.status === 'ready' && this.searched !== this.query) {
      this.searched = this.query;
      this.results = this.core.places.search(this.query);
    }
    return this.results;
  }

  whereabouts({ region, country }: Place): string {
    return [region, countryName(country)].filter(Boolean).join(', ');
  }

  choose(place: Place | undefined): void {
    if (!place) return;
    this.core.presence.choosePlace(place);
    this.sheets.close();
  }

  /** The sheet stays open until there is a fix, so that it can say why there is none. */
  useDevice(): void {
    const { position, presence } = this.core;
    this.unsubscribe ??= position.subscribe(() => position.state.device === 'found' && this.sheets.close());
    presence.chooseDevice();
  }
}

export const place: Feature = {
  components: {
    /** The name of where the user stands. */
    pxPlaceName: { template: '{{ $ctrl.text }}', controller: PlaceNameController },
    /** What is keeping the device from a good fix. */
    pxDeviceStatus: { template: '{{ $ctrl.text }}', controller: DeviceStatusController },
    pxPlacePicker: { template: picker, controller: PlacePickerController },
    pxPlaceSheet: {
      template: `<px-sheet name="place" heading="'place.title' | t"><px-place-picker></px-place-picker></px-sheet>`,
    },
  },
};
