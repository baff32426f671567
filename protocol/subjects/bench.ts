import * as z from 'zod';
import { event, type NoticeSpec } from '../spec.ts';

/** Only the `switch` load test runs this role, so readiness does not wait for it. */
export const BENCH_ROLE = 'bench';

export const benchMessage = z.object({ number: z.int(), text: z.string() });
export type BenchMessage = z.infer<typeof benchMessage>;

export const benchEvents = {
  'bench:echo': event({
    summary: 'Answers with its input, to time the switch.',
    role: BENCH_ROLE,
    anonymous: true,
    input: benchMessage,
    reply: benchMessage,
  }),
};

export const benchNotices = {
  'bench:notice': { summary: "Goes to every listener, to time the switch's fan-out.", body: benchMessage },
} satisfies Record<string, NoticeSpec>;
