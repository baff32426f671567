import { detach } from '../runtime/bus/wire.ts';

const NOBODY: readonly string[] = [];

/** Which processes hold each topic. Most topics have one, so a short array serves better than a set. */
export class Audiences {
  readonly #byTopic = new Map<string, readonly string[]>();

  of(topic: string): readonly string[] {
    return this.#byTopic.get(topic) ?? NOBODY;
  }

  /** Those who hold any of the topics, each once. */
  ofAny(topics: string[]): readonly string[] {
    let all = NOBODY;
    for (const topic of topics) {
      const audience = this.of(topic);
      if (all.length === 0) all = audience;
      else for (const instance of audience) if (!all.includes(instance)) all = [...all, instance];
    }
    return all;
  }

  add(topic: string, instance: string): void {
    const audience = this.#byTopic.get(topic);
    if (!audience) this.#byTopic.set(detach(topic), [instance]);
    else if (!audience.includes(instance)) this.#byTopic.set(topic, [...audience, instance]);
  }

  remove(topic: string, instance: string): void {
    const rest = this.of(topic).filter((other) => other !== instance);
    if (rest.length === 0) this.#byTopic.delete(topic);
    else this.#byTopic.set(topic, rest);
  }

  replace(instance: string, topics: string[]): void {
    const kept = new Set(topics);
    for (const [topic, audience] of this.#byTopic) {
      if (!kept.has(topic) && audience.includes(instance)) this.remove(topic, instance);
    }
    for (const topic of kept) this.add(topic, instance);
  }
}
