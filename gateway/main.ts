import { rm } from 'node:fs/promises';
import * as z from 'zod';
import { runRole } from '../runtime/role.ts';
import { readSettings } from '../runtime/settings.ts';
import { setUpGateway } from './gateway.ts';

runRole('gateway', async (context) => {
  const settings = readSettings({
    PROXIMITY_GATEWAY_ID: z.coerce.number().int().min(0),
    PROXIMITY_GATEWAY_SOCKET: z.string(),
  });
  const path = settings.PROXIMITY_GATEWAY_SOCKET;
  await rm(path, { force: true });
  // nginx's workers may run as another user. The folder around the socket decides who can reach it.
  const listen = { path, readableAll: true, writableAll: true };
  await setUpGateway(context, { id: settings.PROXIMITY_GATEWAY_ID, listen });
});
