import { runRole } from '../../runtime/role.ts';
import { setUpLocation } from './service.ts';

runRole('location', setUpLocation);
