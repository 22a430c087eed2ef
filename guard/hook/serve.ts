// The shim sends two 32-bit lengths, its environment (names and values, split by NUL) and the payload.
// It gets back any number of heartbeats (`.`) and holds (`H`), then `code NUL stdout NUL stderr NUL end`.
import type { Server, Socket } from 'node:net';
import type { HookReply } from '../agents/adapter';

/** shim.pl stops reading just past this size. */
export const MAX_PAYLOAD_BYTES = 32 * 1024 * 1024;
export const TOO_LARGE: HookReply = {
  code: 2,
  stdout: '',
  stderr: 'agent-guard: this call is over 32 MB, too large to check. Split it into smaller ones.\n',
};

const HEADER_BYTES = 8;
/** Linux allows a process less. */
const MAX_ENVIRONMENT_BYTES = 8 * 1024 * 1024;
/** A quarter of the silence that the shim puts up with. */
const HEARTBEAT_MS = 500;
/** How long a request may take to arrive, and a handler to answer a call that it does not hold. */
const REQUEST_TIMEOUT_MS = 10_000;
const UNHEARD = 'its answer came too late, so the call may have run unchecked';
const SLOW_MS = 50;
/** Node accepts one connection in each turn of its loop, and this leaves time for many turns. */
const REST_MS = 10;

export interface HookRequest {
  payload: Buffer;
  /** The hook process's variables. An agent can set them, so a supervised session must not obey them. */
  environment(): Record<string, string>;
  /** Fires when the shim goes away unanswered, as when the person cancels the call. */
  signal: AbortSignal;
  /** From now on the shim waits without limit, and refuses the call if the guard falls silent. */
  hold(): void;
}

export type HookHandler = (request: HookRequest) => HookReply | Promise<HookReply>;

/**
 * Answers shims on a server that the caller binds, before or after.
 * When the handler throws or overruns, or the shim has given up, `onError` hears of it and the shim acts as it does on silence.
 */
export function serveHook(server: Server, handler: HookHandler, onError: (error: unknown) => void = () => {}): void {
  const open = new Set<Socket>();
  const enqueue = createWorkQueue(() => {
    for (const socket of open) if (socket.writable) socket.write('.');
  });
  server.on('drop', () => onError(new Error('too many calls came at once, so some ran unchecked')));
  server.on('connection', (socket) => {
    const deadline = setTimeout(() => socket.destroy(), REQUEST_TIMEOUT_MS).unref();
    open.add(socket);
    socket.on('error', () => socket.destroy());
    socket.on('close', () => {
      clearTimeout(deadline);
      open.delete(socket);
    });
    receive(socket, (environment, payload) => {
      clearTimeout(deadline);
      enqueue(() => {
        if (socket.destroyed) return onError(new Error(UNHEARD));
        answer(socket, handler, environment, payload).catch((error) => {
          socket.destroy();
          onError(error);
        });
      });
    });
  });
}

/**
 * Judging blocks the process, so a few slow calls in a row would look like silence to the shims behind them.
 * After slow work comes a rest, in which those shims are accepted and then reassured.
 */
function createWorkQueue(reassure: () => void): (work: () => void) => void {
  const waiting: (() => void)[] = [];
  let resting = false;
  function proceed(): void {
    while (!resting && waiting.length > 0) {
      const start = performance.now();
      waiting.shift()?.();
      resting = performance.now() - start > SLOW_MS;
      if (resting) setTimeout(wake, REST_MS);
    }
  }
  function wake(): void {
    reassure();
    resting = false;
    proceed();
  }
  return (work) => {
    waiting.push(work);
    proceed();
  };
}

function receive(socket: Socket, onRequest: (environment: Buffer, payload: Buffer) => void): void {
  let chunks: Buffer[] = [];
  let received = 0;
  let needed = HEADER_BYTES;
  socket.on('data', function collect(chunk: Buffer): void {
    chunks.push(chunk);
    received += chunk.length;
    if (received < needed) return;
    const request = chunks.length === 1 ? chunk : Buffer.concat(chunks);
    const payloadStart = HEADER_BYTES + request.readUInt32BE(0);
    const payloadBytes = request.readUInt32BE(4);
    const tooLarge = payloadBytes > MAX_PAYLOAD_BYTES || payloadStart > MAX_ENVIRONMENT_BYTES;
    needed = payloadStart + payloadBytes;
    if (!tooLarge && received < needed) return;
    // The socket keeps flowing, so whatever else arrives is dropped.
    socket.off('data', collect);
    chunks = [];
    if (tooLarge) void send(socket, TOO_LARGE);
    else onRequest(request.subarray(HEADER_BYTES, payloadStart), request.subarray(payloadStart, needed));
  });
}

async function answer(socket: Socket, handler: HookHandler, environment: Buffer, payload: Buffer): Promise<void> {
  const gone = new AbortController();
  const abort = (): void => gone.abort();
  let held = false;
  const reply = handler({
    payload,
    environment: () => readEnvironment(environment),
    get signal() {
      return gone.signal;
    },
    hold() {
      held = true;
      socket.write('H');
    },
  });
  if (!(reply instanceof Promise)) {
    if (!(await send(socket, reply))) throw new Error(UNHEARD);
    return;
  }

  let heartbeats: NodeJS.Timeout | undefined;
  const overrun = new Promise<never>((_, reject) => {
    const start = performance.now();
    heartbeats = setInterval(() => {
      if (held || performance.now() - start < REQUEST_TIMEOUT_MS) socket.write('.');
      else reject(new Error(`The guard did not answer within ${REQUEST_TIMEOUT_MS / 1000} s`));
    }, HEARTBEAT_MS);
  });
  socket.once('close', () => clearInterval(heartbeats)).once('close', abort);
  try {
    void send(socket, await Promise.race([reply, overrun]));
    socket.off('close', abort);
  } finally {
    clearInterval(heartbeats);
  }
}

/** Resolves to whether the shim was still there to hear it. */
function send(socket: Socket, { code, stdout, stderr }: HookReply): Promise<boolean> {
  return new Promise((resolve) => {
    socket.write([code, stdout, stderr.replaceAll('\0', ''), 'end'].join('\0'), (error) => resolve(!error));
    socket.end();
  });
}

function readEnvironment(bytes: Buffer): Record<string, string> {
  const words = bytes.toString().split('\0');
  const environment: Record<string, string> = {};
  for (let at = 0; at + 1 < words.length; at += 2) environment[words[at] as string] = words[at + 1] as string;
  return environment;
}
