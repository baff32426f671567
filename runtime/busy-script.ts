import { script, type RedisClient, type Script } from './redis.ts';
import runTogetherLua from './run-together.lua';

/** Bounds how long one command keeps Redis from everyone else. */
const MAX_RUNS = 256;

interface Runs<Result> {
  keys: string[];
  values: (string | number)[][];
  callers: { resolve(result: Result): void; reject(error: unknown): void }[];
}

/**
 * `script` for a hot path. The runs of one tick leave as one command, since a command costs several times what a short
 * script does. Each is still atomic, and fails alone. They keep their order among themselves, but not with other
 * commands of that tick. A Cluster cannot mix hash slots, so there they go one by one.
 */
export function busyScript<Result>(lua: string): Script<Result> {
  const alone = script<Result>(lua);
  const together = script<(Result | Error)[]>(`local function run(KEYS, ARGV)\n${lua}\nend\n${runTogetherLua}`);
  const gathering = new WeakMap<RedisClient, Runs<Result> | undefined>();

  function send(redis: RedisClient, runs: Runs<Result>): void {
    if (gathering.get(redis) === runs) gathering.set(redis, undefined);
    together(redis, runs.keys, [JSON.stringify(runs.values)]).then(
      (results) => {
        results.forEach((result, index) => {
          if (result instanceof Error) runs.callers[index]!.reject(result);
          else runs.callers[index]!.resolve(result);
        });
      },
      (error: unknown) => {
        for (const caller of runs.callers) caller.reject(error);
      },
    );
  }

  return (redis, keys, values) => {
    if (redis.isCluster) return alone(redis, keys, values);
    let runs = gathering.get(redis);
    if (!runs || runs.callers.length === MAX_RUNS) {
      runs = { keys: [], values: [], callers: [] };
      gathering.set(redis, runs);
      process.nextTick(send, redis, runs);
    }
    runs.keys.push(...keys);
    runs.values.push([...values.map(String), keys.length]);
    const { callers } = runs;
    return new Promise((resolve, reject) => callers.push({ resolve, reject }));
  };
}
