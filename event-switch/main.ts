import cluster from 'node:cluster';
import { SWITCH_ROLE } from '../runtime/bus/wire.ts';
import { runProcess } from '../runtime/role.ts';
import { startPrimary } from './primary.ts';
import { startSwitchWorker } from './switch-worker.ts';

runProcess(SWITCH_ROLE, (settings) =>
  cluster.isPrimary ? Promise.resolve(startPrimary(settings)) : startSwitchWorker(settings),
);
