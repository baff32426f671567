import { commonRefusals } from '../protocol/errors.ts';
import { Channels } from '../runtime/bus/channels.ts';
import { roleOf, type MembersChange } from '../runtime/bus/members.ts';
import { Port, type PortListener } from '../runtime/bus/port.ts';
import { Kind, replyLine, splitTopics, SWITCH_ROLE, type Reader } from '../runtime/bus/wire.ts';
import { createLog, type Log } from '../runtime/log.ts';
import type { Running } from '../runtime/role.ts';
import type { RoleSettings } from '../runtime/settings.ts';
import { Audiences } from './audiences.ts';
import { RULES } from './rules.ts';

const SERVICE_DOWN = JSON.stringify(commonRefusals.service_down().body);
/** Gaps come in bursts, and each one passed on sets every gateway to work. */
const GAP_GATHER_MS = 100;

/** Forwards lines by their headers. It keeps no state that its peers cannot tell it again. */
class SwitchWorker implements PortListener {
  readonly port: Port;
  readonly #log: Log;
  readonly #audiences = new Audiences();
  #gapTimer: NodeJS.Timeout | undefined;

  constructor(channels: Channels, log: Log) {
    this.#log = log;
    this.port = new Port(SWITCH_ROLE, channels, log, this, 'latin1');
  }

  onFrame(sender: string, lines: Reader, bornAtMs: number): void {
    while (lines.advance()) {
      switch (lines.kind()) {
        case Kind.request:
          this.#route(lines, bornAtMs);
          break;
        case Kind.reply:
          this.port.outbox.add(lines.field(), lines.line(), 0, bornAtMs);
          break;
        case Kind.publish:
          this.#deliver(sender, lines, bornAtMs);
          break;
        case Kind.subscribe:
          this.#audiences.add(lines.rest(), sender);
          break;
        case Kind.unsubscribe:
          this.#audiences.remove(lines.rest(), sender);
          break;
        case Kind.topics:
          this.#audiences.replace(sender, splitTopics(lines.rest()));
          break;
        case Kind.findUnheard:
          this.#findUnheard(sender, lines);
          break;
        case Kind.gap:
          this.#passGapOn();
      }
    }
  }

  onGap(sender?: string): void {
    this.#log.warn({ sender }, 'Frames were lost');
    for (const peer of sender === undefined ? this.#peers() : [sender]) this.#tell(peer, Kind.askTopics);
    this.#passGapOn();
  }

  onUndelivered(lines: Reader, bornAtMs: number): void {
    while (lines.advance()) if (lines.kind() === Kind.request) this.#route(lines, bornAtMs);
  }

  onMembers({ joined }: MembersChange): void {
    for (const peer of joined) if (roleOf(peer) !== SWITCH_ROLE) this.#tell(peer, Kind.askTopics);
  }

  onForget(instance: string): void {
    this.#audiences.replace(instance, []);
  }

  #route(line: Reader, bornAtMs: number): void {
    const { members, outbox } = this.port;
    const name = line.field();
    const keyHash = Number(line.field());
    const rule = RULES.get(name);
    const receiver = rule && members.of(rule.role).pick(keyHash);
    if (receiver === undefined) {
      const number = line.field();
      const sender = line.field();
      if (number !== '0') this.#tell(sender, replyLine(sender, number, false, SERVICE_DOWN));
      return;
    }
    outbox.add(receiver, line.line(), 0, bornAtMs);

    const mirror = rule?.mirror === undefined ? undefined : members.of(rule.mirror).pick(keyHash);
    if (mirror !== undefined && line.field() !== '0') {
      outbox.add(mirror, `${Kind.request}\t${name}\t${keyHash}\t0\t${line.rest()}`, 0, bornAtMs);
    }
  }

  #deliver(sender: string, line: Reader, bornAtMs: number): void {
    const topics = line.field();
    const audience = this.#audiences.ofAny(splitTopics(topics));
    for (const receiver of audience) this.port.outbox.add(receiver, line.line(), 0, bornAtMs);
    if (audience.length > 0) return;
    line.field();
    const version = line.field();
    if (version !== '') this.#tell(sender, `${Kind.unheard}\t${topics}\t${version}`);
  }

  #findUnheard(sender: string, line: Reader): void {
    const number = line.field();
    const isAlive = (instance: string): boolean => this.port.members.all.has(instance);
    const positions = splitTopics(line.rest()).flatMap((topic, position) =>
      this.#audiences.of(topic).some(isAlive) ? [] : position,
    );
    this.#tell(sender, replyLine(sender, number, true, JSON.stringify(positions)));
  }

  #passGapOn(): void {
    if (this.#gapTimer) return;
    this.#gapTimer = setTimeout(() => {
      this.#gapTimer = undefined;
      for (const peer of this.#peers()) this.#tell(peer, Kind.gap);
    }, GAP_GATHER_MS).unref();
  }

  #peers(): string[] {
    return [...this.port.members.all].filter((member) => roleOf(member) !== SWITCH_ROLE);
  }

  #tell(peer: string, line: string): void {
    this.port.outbox.add(peer, line, 0);
  }
}

export async function startSwitchWorker(settings: RoleSettings): Promise<Running & { id: string }> {
  const log = createLog(SWITCH_ROLE, settings.PROXIMITY_LOG_LEVEL);
  const { port } = new SwitchWorker(await Channels.connect(settings.PROXIMITY_LIVE_REDIS, log), log);
  await port.join();
  log.info({ instance: port.id }, 'Started');
  let stopping: Promise<void> | undefined;
  return { id: port.id, stop: () => (stopping ??= port.close(() => true)) };
}
