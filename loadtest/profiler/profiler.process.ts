// The master's own profiler. It runs apart, so that reading /proc never holds up the generator.
import { startAgent } from './agent.ts';

process.on('disconnect', () => process.exit());
await startAgent({ port: Number(process.argv[2]) });
