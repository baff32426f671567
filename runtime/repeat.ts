import type { Log } from './log.ts';

/** Runs `task` again and again with a pause between, so never twice at once. Returns the function that stops it. */
export function repeat(pauseMs: number, log: Log, task: () => void | Promise<void>): () => void {
  let stopped = false;
  const run = async (): Promise<void> => {
    try {
      await task();
    } catch (err) {
      if (!stopped) log.warn({ err }, 'A recurring task failed, and will run again');
    }
    if (!stopped) timer.refresh();
  };
  const timer = setTimeout(() => void run(), pauseMs);
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}
