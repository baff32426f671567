import { runRole } from '../../runtime/role.ts';
import { setUpSession } from './service.ts';

runRole('session', setUpSession);
