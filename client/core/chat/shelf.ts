import { clear, createStore, del, set, values } from 'idb-keyval';

/**
 * Records that outlive the page and are shared by its tabs. Each is written on its own, so two tabs never overwrite
 * each other's. Where the browser refuses storage, it holds nothing.
 */
export interface Shelf<Value> {
  load(): Promise<Value[]>;
  write(key: string, value: Value | undefined): void;
  /** Another tab has written. */
  onChange(listener: (key: string, value: Value | undefined) => void): void;
  erase(): void;
}

export function browserShelf<Value>(name: string): Shelf<Value> {
  const store = createStore(`proximity:${name}`, name);
  const tabs = new BroadcastChannel(`proximity:${name}`);
  async function attempt<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await work();
    } catch {
      // The records still hold in memory, until the page closes.
      return undefined;
    }
  }
  return {
    load: async () => (await attempt(() => values<Value>(store))) ?? [],
    write(key, value): void {
      void attempt(() => (value ? set(key, value, store) : del(key, store)));
      tabs.postMessage([key, value]);
    },
    onChange: (listener) =>
      tabs.addEventListener('message', ({ data }: MessageEvent<[string, Value | undefined]>) => listener(...data)),
    erase: () => void attempt(() => clear(store)),
  };
}
