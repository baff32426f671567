import { runRole } from '../../runtime/role.ts';
import { setUpPush } from './service.ts';

runRole('push', setUpPush);
