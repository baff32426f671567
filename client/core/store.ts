type Listener = () => void;

const everyChange = new Set<Listener>();

/** How a view layer learns that it has to redraw, whichever store changed. */
export function onAnyChange(listener: Listener): void {
  everyChange.add(listener);
}

/** State that anyone reads and only its owner changes. Listeners run at once, and only after a real change. */
export class Store<State extends object> {
  state: Readonly<State>;
  private readonly listeners = new Set<Listener>();

  constructor(state: State) {
    this.state = state;
  }

  /** Returns the function that unsubscribes. */
  subscribe(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  protected set(patch: Partial<State>): void {
    const keys = Object.keys(patch) as (keyof State)[];
    if (keys.every((key) => patch[key] === this.state[key])) return;
    this.state = { ...this.state, ...patch };
    for (const listener of [...this.listeners, ...everyChange]) listener();
  }
}
