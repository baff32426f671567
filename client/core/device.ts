import type { Platform, TextStorage } from './platform.ts';
import { Store } from './store.ts';

/** Settings that are kept in the browser. */
export class Kept<State extends object> extends Store<State> {
  private readonly storage: TextStorage;
  private readonly key: string;
  private readonly defaults: State;

  constructor(storage: TextStorage, key: string, defaults: State) {
    super(defaults);
    this.storage = storage;
    this.key = key;
    this.defaults = defaults;
    this.load();
  }

  update(patch: Partial<State>): void {
    this.storage.write(this.key, JSON.stringify({ ...this.state, ...patch }));
    this.set(patch);
  }

  load(): void {
    try {
      this.set({ ...this.defaults, ...(JSON.parse(this.storage.read(this.key) ?? '{}') as Partial<State>) });
    } catch {
      this.erase();
    }
  }

  erase(): void {
    this.storage.write(this.key, undefined);
    this.set(this.defaults);
  }
}

/** Owns all that the browser keeps for the user, so that signing out leaves nothing behind. */
export class Device {
  private readonly platform: Platform;
  private readonly kept: Pick<Kept<object>, 'load' | 'erase'>[] = [];
  private readonly owned: { erase(): void }[] = [];

  constructor(platform: Platform) {
    this.platform = platform;
    platform.onStorageChange(() => this.kept.forEach((value) => value.load()));
  }

  /** `defaults` names every key, the undefined ones too. */
  keep<State extends object>(name: string, defaults: State, scope: 'device' | 'tab' = 'device'): Kept<State> {
    const storage = scope === 'device' ? this.platform.deviceStorage : this.platform.tabStorage;
    const value = new Kept(storage, `proximity:${name}`, defaults);
    this.kept.push(value);
    return value;
  }

  /** Takes charge of a storage of another kind. */
  own<Storage extends { erase(): void }>(storage: Storage): Storage {
    this.owned.push(storage);
    return storage;
  }

  erase(): void {
    for (const value of [...this.kept, ...this.owned]) value.erase();
  }
}
