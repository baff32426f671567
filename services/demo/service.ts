import { centreOf, DEFAULT_PRECISION, distanceMeters, type Point } from '../../protocol/cell.ts';
import { OPEN_SPACE } from '../../protocol/stamp.ts';
import type { RoleContext } from '../../runtime/role.ts';
import { Crowd } from './crowd.ts';
import { answerMessages } from './replies.ts';

const MAX_CROWDS = 5;
/** Visitors this close to a crowd's centre share it. */
const SHARED_WITHIN_METERS = 1500;
const STEP_MS = 1000;

/** Keeps a simulated crowd around each place where a real user stands. It learns of them from the switch's mirror. */
export function setUpDemo({ bus, log, every }: RoleContext): void {
  const crowds = Array.from({ length: MAX_CROWDS }, (_, index) => new Crowd(bus, index));
  const visitors = new Map<string, Point>();

  bus.serve('location:set', ({ cell }, { caller }) => {
    const isVisitor = caller.space === OPEN_SPACE && !caller.card.simulated;
    if (isVisitor) visitors.set(caller.user, centreOf(cell.slice(0, DEFAULT_PRECISION)));
    return { hidden: false };
  });
  answerMessages(bus, log, (user) => crowds.flatMap((crowd) => crowd.stamps).find((stamp) => stamp.user === user));
  bus.on('break', () => {
    for (const crowd of crowds) crowd.forgetCells();
  });

  every(STEP_MS, async () => {
    if (visitors.size > 0) for (const user of await bus.findOffline([...visitors.keys()])) visitors.delete(user);
    const places = [...visitors.values()];
    const serves = ({ centre }: Crowd, place: Point): boolean =>
      centre !== undefined && distanceMeters(centre, place) < SHARED_WITHIN_METERS;

    const spare = crowds.filter((crowd) => !places.some((place) => serves(crowd, place)));
    for (const place of places) {
      const crowd = crowds.some((other) => serves(other, place)) ? undefined : spare.shift();
      if (crowd) crowd.centre = place;
    }
    for (const crowd of spare) if (crowd.centre) crowd.goHome();
    await Promise.all(crowds.map((crowd) => crowd.walk()));
  });
}
