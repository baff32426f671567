import { setTimeout as delay } from 'node:timers/promises';
import type { Stamp } from '../../protocol/stamp.ts';
import type { Message } from '../../protocol/subjects/chat.ts';
import type { Bus } from '../../runtime/bus/bus.ts';
import type { Log } from '../../runtime/log.ts';

const READING_MS = 700;
const TYPING_MS = 1200;
const FOR_A_PHOTO = 'Your photo arrived, without the position that it was taken at. 📷';
const LINES = [
  'Hello! I am simulated, and I have accepted your request. 👋',
  'Now that we have accepted each other, you can send me a photo.',
  'All I know of your position is your cell.',
  'You can reply to one of my messages, or delete one of yours.',
  'If you block me, I vanish from your radar too.',
];

/** Simulated people accept, read, type and reply. `stampOf` says who is one. */
export function answerMessages(bus: Bus, log: Log, stampOf: (user: string) => Stamp | undefined): void {
  async function answer({ from, seq, media }: Message, caller: Stamp): Promise<void> {
    await delay(READING_MS);
    await bus.request('chat:accept', { with: from }, { caller });
    await bus.request('chat:mark', { with: from, seq, as: 'read' }, { caller });
    await bus.request('chat:typing', { with: from }, { caller });
    await delay(TYPING_MS);
    const text = media ? FOR_A_PHOTO : LINES[Math.floor(seq / 2) % LINES.length]!;
    await bus.request('chat:send', { to: from, clientId: `answer-${seq}`, text }, { caller });
  }

  bus.on('published', (_topics, name, json) => {
    if (name !== 'chat:message') return;
    const message = JSON.parse(json) as Message;
    const caller = stampOf(message.to);
    if (caller) answer(message, caller).catch((err: unknown) => log.debug({ err }, 'A simulated reply was refused'));
  });
}
