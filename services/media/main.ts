import { runRole } from '../../runtime/role.ts';
import { setUpMedia } from './service.ts';

runRole('media', setUpMedia);
