import type { Notice, Reply } from '../../protocol/catalog.ts';
import type { Aim } from '../../protocol/feed.ts';
import { userTopic, type Stamp } from '../../protocol/stamp.ts';
import { locationRefusals } from '../../protocol/subjects/location.ts';
import type { Call } from '../../runtime/bus/handlers.ts';
import { KeyedQueue } from '../../runtime/keyed-queue.ts';
import type { RoleContext } from '../../runtime/role.ts';
import { Choices, type Choice } from './choices.ts';
import { anchorOf } from './lanes.ts';
import { Positions } from './positions.ts';
import { regionOf, regionTopic } from './regions.ts';
import { SWEEP_MS, Sweeper } from './sweeper.ts';
import { SLICE_MS, Views } from './views.ts';

export async function setUpLocation({ bus, log, connect, every }: RoleContext): Promise<void> {
  const choices = new Choices(await connect('store'));
  const positions = new Positions(await connect('live'));
  const views = new Views(bus, log, positions);
  const sweeper = new Sweeper(bus, positions, async (space, user, goneSince) => {
    const { revision, cell } = await positions.remove(space, user, { goneSince });
    announce({ space, user, revision }, [cell]);
  });
  // One user's requests take effect in the order sent, even if the client does not wait for each answer.
  const inTurn = new KeyedQueue();

  /** Tells the instances that hold any of these cells' regions, starting with this one. */
  function announce(change: Notice<'location:changed'>, cells: string[]): void {
    const regions = new Set(cells.filter((cell) => cell !== '').map(regionOf));
    if (regions.size === 0) return;
    views.apply(change);
    bus.notify(
      Array.from(regions, (region) => regionTopic(change.space, region)),
      'location:changed',
      change,
    );
  }

  function aimWatches(user: string, aim: Aim): void {
    bus.notify([userTopic(user)], 'feed:aim', { user, push: 'nearby:update', ...aim });
  }

  function tellDevices(user: string, { changed, hidden, precision }: Choice): void {
    if (changed) bus.push([user], 'location:choice', { hidden, precision });
  }

  /** Can be repeated, and is on every request of someone hidden, in case an earlier attempt broke off. */
  async function hide({ space, user }: Stamp, choice: Choice): Promise<void> {
    const { revision, cell } = await positions.remove(space, user, { hiddenVersion: choice.version });
    announce({ space, user, revision }, [cell]);
    aimWatches(user, { order: revision });
  }

  async function show(wanted: string, choice: Choice, call: Call<Stamp>): Promise<Reply<'location:set'>> {
    const { space, user } = call.caller;
    sweeper.watch(space);
    const placed = await positions.place(wanted.slice(0, choice.precision), choice, call);
    if (!placed) return { hidden: true };
    const { revision, record, cell, previousCell } = placed;
    if (revision > 0) announce({ space, user, revision, record }, [cell, previousCell]);
    if (cell !== previousCell) aimWatches(user, { anchor: anchorOf(space, user, placed), order: revision });
    return { hidden: false, cell };
  }

  bus.serve('location:set', ({ cell, auto }, call) =>
    inTurn.run(call.caller.user, async () => {
      const { user } = call.caller;
      const choice = await (auto ? choices.read(user) : choices.show(user, cell.length, call.issuedAt));
      tellDevices(user, choice);
      if (!choice.hidden) return show(cell, choice, call);
      await hide(call.caller, choice);
      return { hidden: true };
    }),
  );

  bus.serve('location:clear', (_, { caller, issuedAt }) =>
    inTurn.run(caller.user, async () => {
      const choice = await choices.hide(caller.user, issuedAt);
      tellDevices(caller.user, choice);
      if (choice.hidden) await hide(caller, choice);
      return {};
    }),
  );

  bus.serve('nearby:watch', (_, { caller: { space, user } }) =>
    inTurn.run(user, async () => {
      const standing = await positions.locate(space, user);
      if (standing) return { anchor: anchorOf(space, user, standing), order: standing.revision };
      throw (await choices.read(user)).hidden ? locationRefusals.hidden() : locationRefusals.no_cell();
    }),
  );

  bus.serve('nearby:open', ({ topic }) => views.open(topic));
  bus.hear('location:changed', (change) => views.apply(change));
  bus.on('unheard', (topic, version) => views.abandon(topic, version));
  bus.on('members', () => views.handOver());
  bus.on('break', () => views.distrust());
  every(SLICE_MS, () => views.advance());
  every(SWEEP_MS, () => sweeper.sweep());
}
