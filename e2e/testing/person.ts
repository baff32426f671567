import { io, type ManagerOptions, type SocketOptions } from 'socket.io-client';

/** One HTTP request, with its JSON answer spread beside `status` and `headers`. */
export async function http(url: string, method: string, route: string, { token, body, headers } = {} as never) {
  const response = await fetch(url + route, {
    method,
    body: typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body),
    headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
  });
  const text = await response.text();
  return { status: response.status, headers: response.headers, ...(text && JSON.parse(text)) };
}

/** The stock client, connected. It rejects with the server's refusal. */
export function openSocket(url: string, options: Partial<ManagerOptions & SocketOptions>) {
  const socket = io(url, { transports: ['websocket'], forceNew: true, reconnection: false, ...options });
  const connected = new Promise((resolve, reject) => {
    socket.once('connect', resolve).once('connect_error', reject).once('disconnect', reject);
  });
  return { socket, connected };
}

export type Person = Awaited<ReturnType<typeof connect>>;

/** One device of a user, speaking the public protocol. It keeps every push, and the nearby list that they make. */
export async function connect(url: string, token: string, id: string, options = {}) {
  const { socket, connected } = openSocket(url, { auth: { token }, ...options });
  const pushes = [];
  const nearby = new Map();
  socket.onAny((name, body) => pushes.push({ name, body }));
  socket.on('nearby:update', ({ reset, remove = [], upsert = [] }) => {
    if (reset) nearby.clear();
    for (const gone of remove) nearby.delete(gone);
    for (const entry of upsert) nearby.set(entry.id, entry);
  });
  await connected;

  const call = (name: string, input: unknown = {}) => socket.timeout(5000).emitWithAck(name, input);
  /** `call`, for a request that must succeed. */
  const must = async (name: string, input?: unknown) => {
    const reply = await call(name, input);
    if (!reply.ok) throw new Error(`${name}: ${JSON.stringify(reply.error)}`);
    return reply;
  };
  return {
    url,
    token,
    id,
    socket,
    pushes,
    nearby,
    call,
    must,
    http: (method: string, route: string, body?: unknown) => http(url, method, route, { token, body }),
    /** The bodies of the pushes of one name. */
    received: (name: string) => pushes.filter((push) => push.name === name).map((push) => push.body),
    /** The cell in which this device shows someone. */
    sees: (other: { id: string }) => nearby.get(other.id)?.cell,
    async appear(cell: string, radius = 2000) {
      await must('location:set', { cell });
      await must('nearby:watch', { radius });
    },
    connectAgain: (at = url, more = options) => connect(at, token, id, more),
    close: () => void socket.close(),
  };
}

export async function enter(url: string, name = 'Guest', options = {}) {
  const { token, user, error } = await http(url, 'POST', '/api/guests', { body: { name } });
  if (error) throw new Error(`Could not enter: ${JSON.stringify(error)}`);
  return connect(url, token, user.id, options);
}
