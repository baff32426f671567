import { Device } from '../device.ts';
import { Nearby } from '../nearby.ts';
import { Position } from '../position.ts';
import { PrecisionChoice } from '../precision.ts';
import { Presence } from '../presence.ts';
import { Store } from '../store.ts';

export const settle = (ms = 0) => jest.advanceTimersByTimeAsync(ms);

/** A connection whose requests the test answers by hand. */
class ScriptedChannel extends Store<{ status: string }> {
  requests = [];
  private handlers = new Map();

  request = (name, input) => new Promise((resolve, reject) => this.requests.push({ name, input, resolve, reject }));
  on = (name, listener) => this.handlers.set(name, listener);
  push = (name, body) => this.handlers.get(name)(body);
  become = (status) => this.set({ status });

  /** Answers the one request in flight, and gives its name and input. */
  async answer(reply = {}) {
    await settle();
    expect(this.requests).toHaveLength(1);
    const { name, input, resolve, reject } = this.requests.shift();
    (reply instanceof Error ? reject : resolve)(reply);
    await settle();
    return [name, input];
  }
}

/** The location half of the core in a pretend browser, for fake timers. Pass `saved` again to reload. */
export function rig(saved = new Map(), overrides = {}) {
  const storage = { read: (key) => saved.get(key), write: (key, text) => saved.set(key, text) };
  const visibilityListeners = [];
  let visible = true;
  let watcher;
  const platform = {
    secure: true,
    geolocation: { watchPosition: (found) => ((watcher = found), 1), clearWatch: () => (watcher = undefined) },
    deviceStorage: storage,
    tabStorage: storage,
    isVisible: () => visible,
    onVisibilityChange: (listener) => visibilityListeners.push(listener),
    onLocationPermissionChange: () => undefined,
    onStorageChange: () => undefined,
    ...overrides,
  };
  const channel = new ScriptedChannel({ status: 'online' });
  const device = new Device(platform);
  const precision = new PrecisionChoice(device, platform);
  const position = new Position(platform, device, precision);
  const presence = new Presence(channel, device, position, precision);
  const nearby = new Nearby(channel, device, presence, () => 'me');
  position.start();
  return {
    saved,
    channel,
    precision,
    position,
    presence,
    nearby,
    isWatching: () => watcher !== undefined,
    fix: (point) => watcher({ coords: { ...point, accuracy: 10 } }),
    setVisible(value) {
      visible = value;
      for (const listener of visibilityListeners) listener();
    },
  };
}

/** A user who has appeared in a cell and watches the default radius. */
export async function appeared(point) {
  const user = rig();
  user.presence.chooseDevice();
  user.fix(point);
  await user.channel.answer({ hidden: false });
  await user.channel.answer();
  return user;
}
