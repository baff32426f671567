import { runRole } from '../../runtime/role.ts';
import { setUpDemo } from './service.ts';

runRole('demo', setUpDemo);
