import { once } from 'node:events';
import net from 'node:net';

/** Tells whether a process is listening on a Unix socket, and sends it the message if there is one. */
export async function isListening(socketPath: string, message = ''): Promise<boolean> {
  const socket = net.connect(socketPath);
  try {
    await once(socket, 'connect');
  } catch (error) {
    // A full backlog still means that somebody is there.
    return (error as NodeJS.ErrnoException).code === 'EAGAIN';
  }
  socket.on('error', () => socket.destroy());
  socket.resume().unref().end(message);
  return true;
}
