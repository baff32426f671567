// The two ends of the work, the same for every system. Caller `i` of `n` numbers its messages i, i + n, i + 2n and so
// on, so a number names its sender.
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../../../protocol/errors.ts';
import { parse } from '../../../protocol/fields.ts';
import { benchMessage, type BenchMessage } from '../../../protocol/subjects/bench.ts';
import { REQUEST_TIMEOUT_MS } from '../../../runtime/bus/wire.ts';
import type { Meter } from '../../scenario.ts';
import { SYSTEMS, type SystemName } from './systems.ts';
import type { Address } from './transport.ts';

const AUDIENCE_TOPIC = 'audience';
const GREETING_PAUSE_MS = 50;
const MAX_GREETINGS = 400;

export interface Work {
  kind: 'requests' | 'fan-out';
  textBytes: number;
  callers: number;
  /** In a fan-out they are the audience. */
  responders: number;
}

export interface EndOptions extends Work {
  system: SystemName;
  address: Address;
  side: 'caller' | 'responder';
  index: number;
}

export interface Load {
  inFlight: number;
  seconds: number;
  /** Each place in flight stops after this many. */
  limit?: number | undefined;
}

/** Does this end's part in a load, and records in the meter what it has seen. */
export type End = (load: Load, meter: Meter) => Promise<void>;

const textOf = ({ textBytes }: Work): string => ''.padEnd(textBytes, 'Anyone up for a coffee nearby? ');
const callerId = (index: number): string => `caller${index}`;
const responderId = (index: number): string => `responder${index}`;

function codeOf(error: unknown): string {
  if (error instanceof Refusal) return error.body.code;
  return error instanceof Error ? error.name : 'error';
}

/** Echoes requests. It checks every notice, and tells each caller how far it has got once a turn of the event loop. */
export async function startResponder(options: EndOptions): Promise<End> {
  const { index, callers } = options;
  const id = responderId(index);
  const text = textOf(options);
  const expected: number[] = [];
  const owed = new Set<number>();
  let lost = 0;
  let wrong = 0;

  function confirm(): void {
    for (const caller of owed) transport.publish(callerId(caller), { number: expected[caller]! - callers, text: id });
    owed.clear();
  }

  function onNotice(notice: BenchMessage): void {
    const caller = notice.number % callers;
    const skipped = (notice.number - (expected[caller] ?? notice.number)) / callers;
    if (skipped < 0 || notice.text !== text) wrong++;
    if (skipped < 0) return;
    lost += skipped;
    expected[caller] = notice.number + callers;
    if (owed.size === 0) setImmediate(confirm);
    owed.add(caller);
  }

  const member = { id, echoes: true, topic: AUDIENCE_TOPIC, onNotice };
  const transport = await SYSTEMS[options.system].connect(options.address, member);
  return (_load, meter) => {
    meter.lose(lost);
    meter.fail('wrong_notice', wrong);
    lost = wrong = 0;
    return Promise.resolve();
  };
}

/** Keeps a number of messages in flight. A notice is in flight until every responder has confirmed it. */
export async function startCaller(options: EndOptions): Promise<End> {
  const { index, callers, responders, kind } = options;
  const id = callerId(index);
  const text = textOf(options);
  const confirmed = new Map(Array.from({ length: responders }, (_, responder) => [responderId(responder), -1]));
  const unconfirmed: { message: BenchMessage; resolve(message: BenchMessage): void }[] = [];
  let sent = 0;

  function onNotice({ number, text: responder }: BenchMessage): void {
    confirmed.set(responder, Math.max(number, confirmed.get(responder)!));
    const byAll = Math.min(...confirmed.values());
    const count = unconfirmed.findLastIndex(({ message }) => message.number <= byAll) + 1;
    for (const { message, resolve } of unconfirmed.splice(0, count)) resolve(message);
  }

  const member = { id, echoes: false, topic: id, onNotice };
  const transport = await SYSTEMS[options.system].connect(options.address, member);
  const fanOut = (message: BenchMessage): Promise<BenchMessage> =>
    new Promise((resolve) => {
      unconfirmed.push({ message, resolve });
      transport.publish(AUDIENCE_TOPIC, message);
    });
  const send = kind === 'requests' ? transport.request : fanOut;
  const nextMessage = (): BenchMessage => parse(benchMessage, { number: index + callers * sent++, text });

  // Members learn of each other a moment after they join, and what is sent before then reaches nobody.
  while (unconfirmed.length === sent) {
    if (sent === MAX_GREETINGS) throw new Error('The responders did not answer.');
    await Promise.race([fanOut(nextMessage()), sleep(GREETING_PAUSE_MS)]);
  }

  return async ({ inFlight, seconds, limit = Infinity }, meter) => {
    const endAtMs = performance.now() + seconds * 1000;
    let busy = inFlight;

    async function keepOneInFlight(): Promise<void> {
      for (let count = 0, sentAtMs = performance.now(); count < limit && sentAtMs < endAtMs; count++) {
        const message = nextMessage();
        let failure: string | undefined;
        try {
          const reply = await send(message);
          if (reply.number !== message.number || reply.text !== text) failure = 'wrong_reply';
        } catch (error) {
          failure = codeOf(error);
          // A refusal can come without any I/O, and a loop of those would keep the connection from recovering.
          await new Promise(setImmediate);
        }
        const nowMs = performance.now();
        if (failure) meter.fail(failure);
        else meter.record(nowMs - sentAtMs);
        sentAtMs = nowMs;
      }
      busy--;
    }

    // A notice has no deadline of its own.
    await new Promise((resolve) => {
      const timer = setTimeout(resolve, seconds * 1000 + REQUEST_TIMEOUT_MS);
      void Promise.all(Array.from({ length: inFlight }, keepOneInFlight))
        .then(() => clearTimeout(timer))
        .then(resolve);
    });
    meter.fail('timeout', busy);
  };
}
