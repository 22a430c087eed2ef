import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterAll, describe, expect, test } from 'vitest';
import { hookCommand } from './command';
import { type HookErrorListener, type HookHandler, MAX_PAYLOAD_BYTES, serveHook } from './serve';
import { run, start } from './testing/run';

const folder = mkdtempSync(path.join(tmpdir(), "hook's test-"));
const shim = path.join(import.meta.dirname, 'shim.pl');
const PASS = { code: 0, stdout: '', stderr: '' } as const;
const UNCHECKED = { code: 0, stdout: expect.stringContaining('"systemMessage":"agent-guard'), stderr: '' };
const REFUSED = { code: 2, stdout: '', stderr: expect.stringContaining('did not run') };

afterAll(() => rmSync(folder, { recursive: true }));

async function listen(fallback?: string[]) {
  const socket = path.join(folder, crypto.randomUUID());
  const server = createServer().unref();
  await once(server.listen(socket), 'listening');
  return { server, command: hookCommand({ shim, socket, fallback }) };
}

async function serve(handler: HookHandler, onError?: HookErrorListener, fallback?: string[]) {
  const { server, command } = await listen(fallback);
  serveHook(server, handler, onError);
  return command;
}

/** A guard that sends this much and then hangs. */
async function hang(sent: string, fallback?: string[]) {
  const { server, command } = await listen(fallback);
  server.on('connection', (socket: Socket) => socket.on('error', () => {}).write(sent));
  return command;
}

const echo: HookHandler = ({ payload }) => ({ code: 2, stdout: payload.toString(), stderr: 'réason\n' });

describe.concurrent('the shim', { timeout: 90_000 }, () => {
  test.each(['', '0', 'H.', 'żółć 😀\n', 'é'.repeat(3_000_000)])(
    'carries payload and reply %# exactly',
    async (input) => {
      const { code, stdout, stderr } = await run(await serve(echo), { input });
      expect([code, stdout === input, stderr]).toEqual([2, true, 'réason\n']);
    },
  );

  test('keeps concurrent calls apart', async () => {
    const command = await serve(echo);
    const inputs = Array.from({ length: 30 }, (_, index) => `call ${index}`);
    const replies = await Promise.all(inputs.map((input) => run(command, { input })));
    expect(replies.map(({ stdout }) => stdout)).toEqual(inputs);
  });

  test('passes the environment on, and is not upset by it', async () => {
    const command = await serve(({ environment }) => ({ ...PASS, stdout: `${environment().A}${environment().EMPTY}` }));
    const env = {
      A: 'x=é\ny',
      EMPTY: '',
      PERL5OPT: '-Mnone',
      PERL_UNICODE: 'SD',
      PERLIO: ':utf8',
      LC_ALL: 'xx_XX.UTF-8',
      PATH: '/none',
    };
    expect(await run(command, { env })).toEqual({ ...PASS, stdout: 'x=é\ny' });
  });

  test('judges input that never ends', async () => {
    const command = await serve(echo, undefined, ['/bin/true']);
    expect(await run(command, { input: '{}', neverClose: true })).toMatchObject({ code: 2, stdout: '{}' });
  });

  test('waits for input from a CLI that is slow to send it', async () => {
    const { child, done } = start(await serve(echo), { neverClose: true });
    await setTimeout(3500);
    child.stdin.end('late');
    expect(await done).toMatchObject({ code: 2, stdout: 'late' });
  });

  test('does not count a freeze as silence', async () => {
    const { server, command } = await listen(['/bin/true']);
    const { child, done } = start(command);
    const [socket] = await once(server, 'connection');
    child.kill('SIGSTOP');
    await setTimeout(3000);
    child.kill('SIGCONT');
    await setTimeout(100);
    socket.end('2\0\0refused\0end');
    expect(await done).toEqual({ code: 2, stdout: '', stderr: 'refused' });
  });

  test('tells a guard that recovers which call did not wait for it', async () => {
    const socket = path.join(folder, 'stalled');
    const stalled = createServer({ pauseOnConnect: true }).listen(socket).unref();
    const connected = once(stalled, 'connection');
    await run(hookCommand({ shim, socket, fallback: ['/bin/true'] }), { input: 'the call' });
    const [connection] = await connected;
    const recovered = createServer();
    const heard = new Promise((resolve) =>
      serveHook(
        recovered,
        () => expect.unreachable(),
        (error, payload) => resolve([String(error), String(payload)]),
      ),
    );
    recovered.emit('connection', connection.resume());
    expect(await heard).toEqual([expect.stringContaining('silent'), 'the call']);
  });

  test('refuses a payload past the limit', async () => {
    const reply = await run(await serve(() => PASS), { input: Buffer.alloc(MAX_PAYLOAD_BYTES + 1) });
    expect(reply).toMatchObject({ code: 2, stderr: expect.stringContaining('32 MB') });
  });

  test('waits for a handler that answers late', async () => {
    expect(await run(await serve(() => setTimeout(21_000, PASS)))).toEqual(PASS);
  });

  test('lets the call run at once when the guard dies before its late answer', async () => {
    const { server, command } = await listen();
    serveHook(server, () => new Promise<never>(() => {}));
    server.on('connection', (socket) => setTimeout(1200).then(() => socket.destroy()));
    expect(await run(command)).toEqual(UNCHECKED);
  }, 20_000);

  test('waits through a hold that outlasts every other limit', async () => {
    const command = await serve(({ hold }) => {
      hold();
      return setTimeout(32_000, PASS);
    });
    expect(await run(command)).toEqual(PASS);
  });

  test('lets the call run, with a warning, when the guard is dead, hung or missing', async () => {
    const socket = path.join(folder, 'none');
    const replies = await Promise.all([
      run(hookCommand({ shim, socket })),
      run(hookCommand({ shim, socket, fallback: ['/none'] })),
      run(hookCommand({ shim: '/none.pl', socket })),
      run(await hang('')),
      run(await hang(''), { input: Buffer.alloc(5_000_000) }),
      run(await hang('2\0half a reply')),
      run(hookCommand({ shim, socket, fallback: ['/bin/sleep', '600'] })),
    ]);
    expect(replies).toEqual(replies.map(() => UNCHECKED));
  });

  test('lets the call run when the handler throws or never answers, and the caller hears of it', async () => {
    const errors: unknown[] = [];
    for (const handler of [() => Promise.reject(new Error('Boom')), () => new Promise<never>(() => {})]) {
      expect(
        await run(await serve(handler, (error, payload) => errors.push(`${error} ${payload}`)), { input: 'call' }),
      ).toEqual(UNCHECKED);
    }
    expect(errors).toEqual(['Error: Boom call', expect.stringContaining('30 s call')]);
  });

  test('gives the payload to the fallback, in its own folder', async () => {
    const command = await hang('', ['/bin/sh', '-c', 'cat; pwd >&2; exit 2']);
    expect(await run(command, { input: 'payload', cwd: '/usr' })).toEqual({
      code: 2,
      stdout: 'payload',
      stderr: '/usr\n',
    });
  });

  test('refuses a held call when the guard hangs or fails', async () => {
    const failing = await serve(async ({ hold }) => {
      hold();
      throw new Error('Boom');
    });
    expect(await Promise.all([run(await hang('.H.', ['/bin/true'])), run(failing)])).toEqual([REFUSED, REFUSED]);
  });

  test('refuses a held call when it is told to end', async ({ expect }) => {
    const { child, done } = start(
      await serve(({ hold, signal }) => {
        hold();
        return once(signal, 'abort').then(() => PASS);
      }),
    );
    const caught = () => readFileSync(`/proc/${child.pid}/status`, 'utf8').match(/SigCgt:\t(\w+)/)?.[1];
    const SIGTERM = 1n << 14n;
    await expect.poll(() => BigInt(`0x${caught()}`) & SIGTERM, { timeout: 30_000 }).toBe(SIGTERM);
    child.kill('SIGTERM');
    expect(await done).toEqual(REFUSED);
  });

  test('tells the handler when the call is cancelled', async () => {
    const events = new EventTarget();
    const command = await serve(async ({ hold, signal }) => {
      hold();
      shimProcess.child.kill('SIGKILL');
      await once(signal, 'abort');
      events.dispatchEvent(new Event('cancelled'));
      return PASS;
    });
    const shimProcess = start(command);
    await expect(once(events, 'cancelled')).resolves.toBeDefined();
  });
});

test('calls that queue behind slow ones are all answered', async () => {
  const command = await serve((request) => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 700);
    return echo(request);
  });
  const replies = await Promise.all(Array.from({ length: 7 }, () => run(command)));
  expect(replies.map(({ code }) => code)).toEqual(replies.map(() => 2));
});
