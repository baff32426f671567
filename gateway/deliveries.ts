import { pushSpecs } from '../protocol/catalog.ts';
import type { Bus } from '../runtime/bus/bus.ts';
import type { Connections } from './connections.ts';
import type { Feeds } from './feeds.ts';
import { pushPacket } from './packets.ts';

/** Turns what services publish into what connections receive. A push is encoded once, however many get it. */
export function deliverPushes(bus: Bus, connections: Connections, feeds: Feeds): void {
  bus.on('published', (topics, name, json, version) => {
    if (version !== undefined) return feeds.deliver(topics[0]!, json, version);
    if (!pushSpecs.has(name)) return;
    const packet = pushPacket(name, json);
    for (const topic of topics) for (const connection of connections.on(topic)) connection.write(packet);
  });
  bus.hear('feed:aim', ({ user, push, ...aim }) => {
    for (const connection of connections.of(user)) feeds.aim(connection, push, aim);
  });
}
