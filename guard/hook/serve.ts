// The shim sends two 32-bit lengths, its environment (names and values, split by NUL) and the payload.
// It gets back any number of heartbeats (`.`) and holds (`H`), then `code NUL stdout NUL stderr NUL end`.
// If it stops waiting and lets the call run, it sends one more byte.
import type { Server, Socket } from 'node:net';
import type { HookReply } from '../agents/adapter';
import { setRunningTimeout } from '../running-time';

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
/** A quarter of the shortest silence that the shim puts up with. */
const HEARTBEAT_MS = 500;
/** How long a request may take to arrive. A shim among a build's many processes gets few turns to send it. */
const ARRIVAL_TIMEOUT_MS = 120_000;
/** How long a handler may take over a call that it does not hold. */
const ANSWER_TIMEOUT_MS = 30_000;
const GAVE_UP = 'the guard was silent for too long';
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

/** It may answer late, with a promise. The shim waits meanwhile, and lets the call run if the guard dies. */
export type HookHandler = (request: HookRequest) => HookReply | Promise<HookReply>;

/** Hears why a request got no answer. `payload` is given when its shim has let the call run. */
export type HookErrorListener = (error: unknown, payload?: Buffer) => void;

interface Request {
  environment: Buffer;
  payload: Buffer;
  held: boolean;
  /** The shim has stopped waiting, and let the call run. */
  abandoned: boolean;
}

/** Answers shims on a server that the caller binds, before or after. */
export function serveHook(server: Server, handler: HookHandler, onError: HookErrorListener = () => {}): void {
  const open = new Set<Socket>();
  const enqueue = createWorkQueue(() => {
    for (const socket of open) if (socket.writable) socket.write('.');
  });
  server.on('drop', () => onError(new Error('too many calls came at once')));
  server.on('connection', (socket) => {
    const cancelTimeout = setRunningTimeout(() => socket.destroy(), ARRIVAL_TIMEOUT_MS);
    open.add(socket);
    socket.on('error', () => socket.destroy());
    socket.on('close', () => {
      cancelTimeout();
      open.delete(socket);
    });
    receive(socket, (request) => {
      cancelTimeout();
      const abandon = (): void => {
        request.abandoned = true;
        socket.destroy();
        onError(new Error(GAVE_UP), request.payload);
      };
      if (request.abandoned) return abandon();
      socket.once('data', abandon);
      enqueue(() => {
        if (socket.destroyed) return;
        answer(socket, handler, request).catch((error) => {
          socket.destroy();
          if (!request.abandoned) onError(error, request.held ? undefined : request.payload);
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

function receive(socket: Socket, onRequest: (request: Request) => void): void {
  let chunks: Buffer[] = [];
  let received = 0;
  let needed = HEADER_BYTES;
  socket.on('data', function collect(chunk: Buffer): void {
    chunks.push(chunk);
    received += chunk.length;
    if (received < needed) return;
    const bytes = chunks.length === 1 ? chunk : Buffer.concat(chunks);
    const payloadStart = HEADER_BYTES + bytes.readUInt32BE(0);
    const payloadBytes = bytes.readUInt32BE(4);
    const tooLarge = payloadBytes > MAX_PAYLOAD_BYTES || payloadStart > MAX_ENVIRONMENT_BYTES;
    needed = payloadStart + payloadBytes;
    if (!tooLarge && received < needed) return;
    // The socket keeps flowing, so whatever else arrives is dropped.
    socket.off('data', collect);
    chunks = [];
    if (tooLarge) return void send(socket, TOO_LARGE);
    onRequest({
      environment: bytes.subarray(HEADER_BYTES, payloadStart),
      payload: bytes.subarray(payloadStart, needed),
      held: false,
      abandoned: received > needed,
    });
  });
}

async function answer(socket: Socket, handler: HookHandler, request: Request): Promise<void> {
  const gone = new AbortController();
  const abort = (): void => gone.abort();
  const reply = handler({
    payload: request.payload,
    environment: () => readEnvironment(request.environment),
    get signal() {
      return gone.signal;
    },
    hold() {
      request.held = true;
      socket.write('H');
    },
  });
  if (!(reply instanceof Promise)) return send(socket, reply);

  let heartbeats: NodeJS.Timeout | undefined;
  const overrun = new Promise<never>((_, reject) => {
    // Counted in heartbeats, so that a freeze counts as one.
    let waitedMs = 0;
    heartbeats = setInterval(() => {
      waitedMs += HEARTBEAT_MS;
      if (request.held || waitedMs < ANSWER_TIMEOUT_MS) socket.write('.');
      else reject(new Error(`the guard did not answer within ${ANSWER_TIMEOUT_MS / 1000} s`));
    }, HEARTBEAT_MS);
  });
  socket.once('close', () => clearInterval(heartbeats)).once('close', abort);
  try {
    send(socket, await Promise.race([reply, overrun]));
    socket.off('close', abort);
  } finally {
    clearInterval(heartbeats);
  }
}

function send(socket: Socket, { code, stdout, stderr }: HookReply): void {
  socket.end([code, stdout, stderr.replaceAll('\0', ''), 'end'].join('\0'));
}

function readEnvironment(bytes: Buffer): Record<string, string> {
  const words = bytes.toString().split('\0');
  const environment: Record<string, string> = {};
  for (let at = 0; at + 1 < words.length; at += 2) environment[words[at] as string] = words[at + 1] as string;
  return environment;
}
