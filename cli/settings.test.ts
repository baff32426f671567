import { readLauncherSettings } from './settings.ts';

const read = (env) => readLauncherSettings(['gateway', 'switch', 'location'], env);

test('the defaults are loopback, port 8080, one of each role and two switch workers', () => {
  expect(read({})).toMatchObject({ host: 'localhost', port: 8080, instances: { gateway: 1, switch: 2, location: 1 } });
});

test.each([
  ['3', { gateway: 3, switch: 3, location: 3 }],
  [' Gateway = 2, location=4, ', { gateway: 2, switch: 2, location: 4 }],
  ['switch=1,3', { gateway: 3, switch: 1, location: 3 }],
])('PROXIMITY_INSTANCES=%j sets the counts', (text, instances) => {
  expect(read({ PROXIMITY_INSTANCES: text }).instances).toEqual(instances);
});

test.each([
  ['PROXIMITY_INSTANCES', 'gatewy=2', 'no role "gatewy"'],
  ['PROXIMITY_INSTANCES', 'gateway=0', 'count from 1'],
  ['PROXIMITY_INSTANCES', 'gateway', 'count from 1'],
  ['PROXIMITY_PORT', 'eighty', 'port number'],
  ['PROXIMITY_PORT', '70000', 'port number'],
  ['PROXIMITY_HOST', '127.0.0.1; root /', 'IP address'],
  ['PROXIMITY_RATE_LIMITS', 'maybe', 'off'],
])('%s=%s is refused by name', (name, value, hint) => {
  expect(() => read({ [name]: value })).toThrow(new RegExp(`^${name}: .*${hint}`));
});
