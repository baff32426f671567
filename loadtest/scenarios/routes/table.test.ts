import { eventSpecs } from '../../../protocol/catalog.ts';
import { ROUTES } from './table.ts';

test('every event that clients can call is timed', () => {
  const offered = [...eventSpecs].filter(([, spec]) => spec.socket ?? spec.http).map(([name]) => name);
  const timed = Object.values(ROUTES).flatMap((rows) => rows.map(([name]) => name));
  expect(timed.sort()).toEqual(offered.sort());
});
