import { connect, type Socket, type TcpNetConnectOpts } from 'node:net';
import { type Claim, readClaim } from './first-bytes';

/** Often enough that no router forgets a quiet stream. */
const KEEP_ALIVE_MS = 60_000;
const READ_BYTES = 128 * 1024;

/**
 * Carries bytes both ways, with no time limit. Each direction ends by itself, and a reset is passed on as one.
 * The server is heard at once, since it may speak first. The client is heard once `accepts` has seen whom it addresses.
 */
export function relay(client: Socket, server: Socket, accepts: (claim: Exclude<Claim, 'incomplete'>) => boolean): void {
  for (const socket of [client, server]) socket.setKeepAlive(true, KEEP_ALIVE_MS).setNoDelay();
  pump(server, client);
  // What a server said before it reset the connection is often the reason, so that is delivered first.
  server.on('error', () => client.write('', () => reset(client)));
  client.on('close', () => (client.readableEnded && client.writableFinished ? server.end() : reset(server)));

  let first = Buffer.alloc(0);
  const onEnd = (): void => {
    // A server may take the end of the stream for the end of a request's head.
    const claim = readClaim(Buffer.concat([first, Buffer.from('\n\n')]));
    if (claim === 'incomplete' || accepts(claim)) server.end(first);
    else reset(client);
  };
  const onData = (data: Buffer): void => {
    first = Buffer.concat([first, data]);
    const claim = readClaim(first);
    if (claim === 'incomplete') return;
    client.off('data', onData).off('end', onEnd);
    if (accepts(claim)) {
      server.write(first);
      pump(client, server);
    } else {
      reset(client);
    }
  };
  if (client.readableEnded) server.end();
  else client.on('data', onData).once('end', onEnd).resume();
}

/**
 * A socket for `relay` alone, which reads into one buffer again and again. Node would make a new one for each read,
 * and collecting those during a download would keep the hook waiting.
 */
export function connectForRelay(options: TcpNetConnectOpts): Socket {
  const buffer = Buffer.allocUnsafeSlow(READ_BYTES);
  const callback = (length: number): boolean => {
    socket.emit('data', buffer.subarray(0, length));
    return false;
  };
  const socket = connect({ ...options, onread: { buffer, callback } });
  return socket.pause();
}

/** As `pipe`, but it reads again only once the last read is written, and other work has had its turn. */
function pump(from: Socket, to: Socket): void {
  const resume = (): void => void from.resume();
  from.on('end', () => to.end());
  from.on('data', (data: Buffer) => {
    from.pause();
    to.write(data, () => setImmediate(resume));
  });
  // It may have been paused, as a proxy's tunnel is.
  resume();
}

export function reset(socket: Socket): void {
  // Only a plain TCP socket can send a reset, and only until it has begun to close.
  if ('encrypted' in socket || socket.writableEnded || socket.destroyed) socket.destroy();
  else socket.resetAndDestroy();
}
