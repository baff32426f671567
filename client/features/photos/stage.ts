import type { IAugmentedJQuery, IComponentOptions, IScope } from 'angular';
import type { Framing, Offset } from '../../core/photos/framing.ts';

const KEY_STEP_PIXELS = 24;
const KEY_ZOOM = 1.25;
const DOUBLE_TAP_ZOOM = 2.5;
const ARROWS: Record<string, Offset> = {
  ArrowLeft: { x: KEY_STEP_PIXELS, y: 0 },
  ArrowRight: { x: -KEY_STEP_PIXELS, y: 0 },
  ArrowUp: { x: 0, y: KEY_STEP_PIXELS },
  ArrowDown: { x: 0, y: -KEY_STEP_PIXELS },
};
const ZOOM_KEYS: Record<string, number> = { '+': KEY_ZOOM, '=': KEY_ZOOM, '-': 1 / KEY_ZOOM };

class StageController {
  static $inject = ['$element', '$scope'];
  declare framing: Framing;
  private readonly stage: HTMLElement;
  private readonly scope: IScope;
  private readonly pointers = new Map<number, Offset>();
  private readonly resizes = new ResizeObserver(() => {
    this.framing.resize({ width: this.stage.clientWidth, height: this.stage.clientHeight });
    this.draw();
  });

  constructor(element: IAugmentedJQuery, scope: IScope) {
    this.stage = element[0]!;
    this.scope = scope;
  }

  $postLink(): void {
    const { stage, framing, pointers } = this;
    const on = <Name extends keyof HTMLElementEventMap>(
      name: Name,
      listener: (event: HTMLElementEventMap[Name]) => void,
    ): void => {
      const handle = (event: HTMLElementEventMap[Name]): void => {
        const { zoom } = framing;
        listener(event);
        this.draw();
        // Controls around the stage show the zoom. A mere drag needs no digest.
        if (framing.zoom !== zoom) this.scope.$applyAsync();
      };
      stage.addEventListener(name, handle, { passive: false });
    };
    on('pointerdown', (event) => {
      if (event.button !== 0) return;
      stage.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, this.offsetOf(event));
    });
    on('pointermove', (event) => this.follow(event));
    on('lostpointercapture', (event) => pointers.delete(event.pointerId));
    on('dblclick', (event) => framing.zoomTo(framing.zoom > 1 ? 1 : DOUBLE_TAP_ZOOM, this.offsetOf(event)));
    on('wheel', (event) => {
      event.preventDefault();
      // A pinch on a trackpad arrives as small turns of the wheel with Ctrl held.
      framing.zoomTo(framing.zoom * Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 400)), this.offsetOf(event));
    });
    on('keydown', (event) => {
      const [step, growth] = [ARROWS[event.key], ZOOM_KEYS[event.key]];
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (step) framing.moveBy(step);
      if (growth) framing.zoomTo(framing.zoom * growth);
      if (step ?? growth) event.preventDefault();
    });
    this.resizes.observe(stage);
    queueMicrotask(() => stage.focus());
    this.scope.$watch(
      () => framing.zoom,
      () => this.draw(),
    );
  }

  $onDestroy(): void {
    this.resizes.disconnect();
  }

  /** One pointer drags. With two, the picture follows their middle and grows with their distance. */
  private follow(event: PointerEvent): void {
    const from = this.pointers.get(event.pointerId);
    if (!from) return;
    const to = this.offsetOf(event);
    this.pointers.set(event.pointerId, to);
    const other = [...this.pointers].find(([id]) => id !== event.pointerId)?.[1];
    const share = other ? 0.5 : 1;
    this.framing.moveBy({ x: (to.x - from.x) * share, y: (to.y - from.y) * share });
    if (!other) return;
    const distance = ({ x, y }: Offset): number => Math.max(1, Math.hypot(x - other.x, y - other.y));
    const middle = { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 };
    this.framing.zoomTo((this.framing.zoom * distance(to)) / distance(from), middle);
  }

  private offsetOf({ clientX, clientY }: MouseEvent): Offset {
    const { left, top, width, height } = this.stage.getBoundingClientRect();
    return { x: clientX - left - width / 2, y: clientY - top - height / 2 };
  }

  private draw(): void {
    const { picture, offset, scale } = this.framing;
    Object.assign((this.stage.firstElementChild as HTMLElement).style, {
      width: `${picture.width}px`,
      height: `${picture.height}px`,
      transform: `translate(-50%, -50%) translate(${offset.x}px, ${offset.y}px) scale(${scale})`,
    });
  }
}

/** `<px-photo-stage framing="…">` moves and zooms the images inside it by drag, pinch, wheel and keyboard. */
export const stage: IComponentOptions = {
  bindings: { framing: '<' },
  transclude: true,
  template: '<div ng-transclude></div>',
  controller: StageController,
};
