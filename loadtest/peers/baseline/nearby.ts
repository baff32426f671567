import { setTimeout as sleep } from 'node:timers/promises';
import type { Socket } from 'socket.io';
import { centreOf } from '../../../protocol/cell.ts';
import { locationRefusals } from '../../../protocol/subjects/location.ts';
import { answer, type User } from './parts.ts';
import type { Places } from './places.ts';

/** Fifty others, and the watcher. */
const LIST_LENGTH = 51;
/** Each second's searches go in this many pipelines, which evens the load out. */
const SLICES = 10;

interface Watch {
  socket: Socket;
  user: User;
  radiusMeters: number;
  /** Each person's cell, as the client last heard it. Unset before the first update. */
  shown?: Map<string, string>;
}

/** Searches once a second for each watcher, and sends what has changed. */
export class Nearby {
  readonly #places: Places;
  readonly #users: ReadonlyMap<string, User>;
  readonly #slices = Array.from({ length: SLICES }, () => new Map<Socket, Watch>());
  #connections = 0;

  constructor(places: Places, users: ReadonlyMap<string, User>) {
    this.#places = places;
    this.#users = users;
  }

  serve(socket: Socket, user: User): void {
    const slice = this.#slices[this.#connections++ % SLICES]!;
    answer(socket, 'location:set', async ({ cell }) => {
      user.cell = cell;
      await this.#places.put(user.id, centreOf(cell));
      return { hidden: false, cell };
    });
    answer(socket, 'nearby:watch', async ({ radius }) => {
      if (user.cell === undefined) throw locationRefusals.no_cell();
      const watch = { socket, user, radiusMeters: radius };
      slice.set(socket, watch);
      await this.#refresh(watch);
      return {};
    });
    const hide = async (): Promise<object> => {
      user.cell = undefined;
      await this.#places.remove(user.id);
      return {};
    };
    answer(socket, 'location:clear', hide);
    socket.on('disconnect', () => {
      slice.delete(socket);
      if (user.cell !== undefined && !socket.nsp.adapter.rooms.has(user.id)) void hide();
    });
  }

  /** A slice waits for the one before it, so under too much load the lists grow stale and no backlog builds up. */
  async poll(): Promise<never> {
    for (;;) {
      for (const slice of this.#slices) {
        await Promise.all([sleep(1000 / SLICES), ...Array.from(slice.values(), (watch) => this.#refresh(watch))]);
      }
    }
  }

  async #refresh(watch: Watch): Promise<void> {
    const { cell } = watch.user;
    const ids = cell === undefined ? [] : await this.#places.nearest(centreOf(cell), watch.radiusMeters, LIST_LENGTH);
    const before = watch.shown;
    const shown = new Map<string, string>();
    const upsert: User[] = [];
    for (const id of ids) {
      const person = this.#users.get(id);
      if (person?.cell === undefined) continue;
      shown.set(id, person.cell);
      if (before?.get(id) !== person.cell) upsert.push(person);
    }
    watch.shown = shown;
    if (!before) {
      watch.socket.emit('nearby:update', { reset: true, upsert });
      return;
    }
    const remove = [...before.keys()].filter((id) => !shown.has(id));
    if (upsert.length + remove.length > 0) watch.socket.emit('nearby:update', { upsert, remove });
  }
}
