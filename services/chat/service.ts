import { KeyedQueue } from '../../runtime/keyed-queue.ts';
import { RateLimiter } from '../../runtime/rate-limiter.ts';
import type { RoleContext } from '../../runtime/role.ts';
import { serveConsent } from './consent.ts';
import { Conversations } from './conversations.ts';
import { Lists } from './lists.ts';
import { Notifier, NOTIFIER_TICK_MS } from './notifier.ts';
import { serveReading } from './reading.ts';
import { Sending } from './sending.ts';
import { serveSignals } from './signals.ts';
import { serveUserData } from './user-data.ts';

export async function setUpChat({ bus, settings, connect, every, onStop }: RoleContext): Promise<void> {
  const store = await connect('store');
  const notifier = new Notifier(bus);
  const parts = {
    bus,
    conversations: new Conversations(store),
    lists: new Lists(store),
    notifier,
    turns: new KeyedQueue(),
  };
  const sending = new Sending(parts);

  bus.serve('chat:send', (input, { caller }) => sending.send(input, caller));
  serveReading(parts, new RateLimiter(settings, store));
  serveSignals(parts);
  serveConsent(parts);
  serveUserData(parts);
  every(NOTIFIER_TICK_MS, () => void notifier.send());
  onStop(() => void notifier.send(Infinity));
}
