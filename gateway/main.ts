import { z } from 'zod';
import { runRole } from '../runtime/role.ts';
import { readSettings } from '../runtime/settings.ts';
import { setUpGateway } from './gateway.ts';

runRole('gateway', (context) => {
  const settings = readSettings({
    PROXIMITY_GATEWAY_ID: z.coerce.number().int().min(0),
    PROXIMITY_GATEWAY_SOCKET: z.string(),
  });
  return setUpGateway(context, { id: settings.PROXIMITY_GATEWAY_ID, socketPath: settings.PROXIMITY_GATEWAY_SOCKET });
});
