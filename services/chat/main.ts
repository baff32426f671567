import { runRole } from '../../runtime/role.ts';
import { setUpChat } from './service.ts';

runRole('chat', setUpChat);
