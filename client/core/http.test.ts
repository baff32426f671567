import { events } from '../../protocol/catalog.ts';
import { ROUTES } from './http.ts';

test.each(Object.entries(ROUTES))('the route of %s is the protocol’s', (name, route) => {
  expect(events[name].http).toMatchObject(route);
});
