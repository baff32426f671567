// What crosses Redis. A frame is a header line and then one line for each event. Fields are parted by tabs, and JSON
// holds neither tabs nor line breaks, so the switch can route a line without opening its payload.

/** A line's first field, and the fields that follow it. */
export const Kind = {
  /** event name, hash of its key, request number (0: no reply wanted), sender, issued at, stamp, input */
  request: 'Q',
  /** receiver, request number, 1 or 0 for success, reply or error */
  reply: 'R',
  /** topics, name, version (feeds only), body */
  publish: 'P',
  /** topic */
  subscribe: 'S',
  /** topic */
  unsubscribe: 'U',
  /** topics: all that the sender holds, in place of what the switch knew */
  topics: 'T',
  /** From the switch: send `topics`. */
  askTopics: 'A',
  /** request number, topics. The switch replies with the positions of those that nobody holds. */
  findUnheard: 'F',
  /** topic, version. From the switch: a feed's difference found no audience. */
  unheard: 'N',
  /** Something was lost, and nobody knows whom it was for. */
  gap: 'G',
} as const;

export const SWITCH_ROLE = 'switch';

/** A frame whose oldest line is older than this is dropped, since its caller is about to give up. */
export const FRAME_MAX_AGE_MS = 3000;

/** Leaves a gateway time to acknowledge within 5 s. */
export const REQUEST_TIMEOUT_MS = 4250;

/** The event that any instance of a role answers while it is able to work. */
export function probeName(role: string): string {
  return `probe:${role}`;
}

export function replyLine(receiver: string, request: string, ok: boolean, json: string): string {
  return `${Kind.reply}\t${receiver}\t${request}\t${ok ? 1 : 0}\t${json}`;
}

export function splitTopics(topics: string): string[] {
  // `split` leaves compiled code for the runtime, which costs more than all the rest of routing a line.
  const all: string[] = [];
  for (let start = 0; start < topics.length;) {
    const comma = topics.indexOf(',', start);
    const end = comma === -1 ? topics.length : comma;
    all.push(topics.slice(start, end));
    start = end + 1;
  }
  return all;
}

/** Reads a frame's lines and their fields in place, so that passing a line on copies nothing. */
export class Reader {
  readonly #text: string;
  #start = 0;
  #end = -1;
  #at = 0;

  constructor(text: string) {
    this.#text = text;
  }

  /** Moves to the next line, if there is one. */
  advance(): boolean {
    this.#start = this.#at = this.#end + 1;
    if (this.#start >= this.#text.length) return false;
    const end = this.#text.indexOf('\n', this.#start);
    this.#end = end === -1 ? this.#text.length : end;
    return true;
  }

  /** The line's first field. */
  kind(): string {
    this.#at += 2;
    return this.#text.charAt(this.#start);
  }

  /** The next field, which must not be the line's last. */
  field(): string {
    const start = this.#at;
    this.#at = this.#text.indexOf('\t', start) + 1;
    return this.#text.slice(start, this.#at - 1);
  }

  /** The line's last field. */
  rest(): string {
    return this.#text.slice(this.#at, this.#end);
  }

  line(): string {
    return this.#text.slice(this.#start, this.#end);
  }
}

/** A field shares memory with its whole frame. Whatever is kept for long is copied out with this. */
export function detach(field: string): string {
  return Buffer.from(field).toString();
}
