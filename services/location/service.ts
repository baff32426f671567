import type { Notice, Reply } from '../../protocol/catalog.ts';
import type { Aim } from '../../protocol/feed.ts';
import { userTopic, type Stamp } from '../../protocol/stamp.ts';
import { BLOCKS_TOPIC } from '../../protocol/subjects/chat.ts';
import { locationRefusals } from '../../protocol/subjects/location.ts';
import type { Call } from '../../runtime/bus/handlers.ts';
import { KeyedQueue } from '../../runtime/keyed-queue.ts';
import type { RoleContext } from '../../runtime/role.ts';
import { Blocks, FORGET_BLOCKS_MS } from './blocks.ts';
import { Choices, type Choice } from './choices.ts';
import { anchorOf } from './lanes.ts';
import { Positions, type Standing } from './positions.ts';
import { regionOf, regionTopic } from './regions.ts';
import { SWEEP_MS, Sweeper } from './sweeper.ts';
import { SLICE_MS, Views } from './views.ts';

export async function setUpLocation({ bus, log, connect, every }: RoleContext): Promise<void> {
  const choices = new Choices(await connect('store'));
  const positions = new Positions(await connect('live'));
  const blocks = new Blocks(bus);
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

  async function aimAt(space: string, user: string, standing: Standing): Promise<Aim> {
    return { anchor: anchorOf(space, user, standing, await blocks.has(user)), order: standing.revision };
  }

  function tellDevices(user: string, { changed, hidden, precision }: Choice): void {
    if (changed) bus.push([user], 'location:choice', { hidden, precision });
  }

  /** Can be repeated, and is on every request of someone hidden, in case an earlier attempt broke off. */
  async function hide({ space, user }: Pick<Stamp, 'space' | 'user'>, hiddenVersion: number): Promise<void> {
    const { revision, cell } = await positions.remove(space, user, { hiddenVersion });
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
    if (cell !== previousCell) aimWatches(user, await aimAt(space, user, placed));
    return { hidden: false, cell };
  }

  bus.serve('location:set', ({ cell, auto }, call) =>
    inTurn.run(call.caller.user, async () => {
      const { user } = call.caller;
      const choice = await (auto ? choices.read(user) : choices.show(user, cell.length, call.issuedAt));
      tellDevices(user, choice);
      if (!choice.hidden) return show(cell, choice, call);
      await hide(call.caller, choice.version);
      return { hidden: true };
    }),
  );

  bus.serve('location:clear', (_, { caller, issuedAt }) =>
    inTurn.run(caller.user, async () => {
      const choice = await choices.hide(caller.user, issuedAt);
      tellDevices(caller.user, choice);
      if (choice.hidden) await hide(caller, choice.version);
      return {};
    }),
  );

  bus.serve('nearby:watch', (_, { caller: { space, user } }) =>
    inTurn.run(user, async () => {
      const standing = await positions.locate(space, user, { touch: true });
      if (standing) return aimAt(space, user, standing);
      throw (await choices.read(user)).hidden ? locationRefusals.hidden() : locationRefusals.no_cell();
    }),
  );

  bus.serve('location:export', async (_, { caller }) => {
    const { hidden, precision } = await choices.read(caller.user);
    return { files: [{ path: 'visibility.json', json: { hidden, precision } }] };
  });

  bus.serve('location:erase', (who, { issuedAt }) =>
    inTurn.run(who.user, async () => {
      await hide(who, issuedAt);
      await choices.erase(who.user);
      return { done: true };
    }),
  );

  /** Moves a user's watches to a lane of their own, or back to a shared one. */
  async function reviewLane(space: string, user: string): Promise<void> {
    blocks.forget(user);
    if (!bus.owns(user)) return;
    const standing = await positions.locate(space, user, { touch: false });
    if (standing) aimWatches(user, await aimAt(space, user, standing));
  }

  bus.subscribe(BLOCKS_TOPIC);
  bus.hear('blocks:changed', ({ space, users }) => {
    views.reviewBlocks(users);
    // A failure here means that Redis is cut off, and the break that follows aims every watch again.
    for (const user of users)
      inTurn.run(user, () => reviewLane(space, user)).catch((err: unknown) => log.debug({ err }));
  });

  bus.serve('nearby:open', ({ topic, from }) => views.open(topic, from));
  bus.hear('location:changed', (change) => views.apply(change));
  bus.on('unheard', (topic, version) => views.abandon(topic, version));
  bus.on('members', () => views.handOver());
  bus.on('break', () => {
    views.distrust();
    blocks.doubt();
  });
  every(FORGET_BLOCKS_MS, () => blocks.age());
  every(SLICE_MS, () => views.advance());
  every(SWEEP_MS, () => sweeper.sweep());
}
