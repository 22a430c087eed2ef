import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterAll, describe, expect, test } from 'vitest';
import { hookCommand } from './command';
import { type HookHandler, MAX_PAYLOAD_BYTES, serveHook } from './serve';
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

async function serve(handler: HookHandler, onError?: (error: unknown) => void) {
  const { server, command } = await listen();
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

describe.concurrent('the shim', () => {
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
    expect(await run(await serve(echo), { input: '{}', neverClose: true })).toMatchObject({ code: 2, stdout: '{}' });
  });

  test('refuses a payload past the limit', async () => {
    const reply = await run(await serve(() => PASS), { input: Buffer.alloc(MAX_PAYLOAD_BYTES + 1) });
    expect(reply).toMatchObject({ code: 2, stderr: expect.stringContaining('32 MB') });
  });

  test('waits for a slow handler', async () => {
    expect(await run(await serve(() => setTimeout(3000, PASS)))).toEqual(PASS);
  });

  test('waits through a hold that outlasts every other limit', async () => {
    const command = await serve(({ hold }) => {
      hold();
      return setTimeout(11_000, PASS);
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
    ]);
    expect(replies).toEqual(replies.map(() => UNCHECKED));
  });

  test('lets the call run when the handler throws or never answers, and the caller hears of it', async () => {
    const errors: unknown[] = [];
    for (const handler of [() => Promise.reject(new Error('Boom')), () => new Promise<never>(() => {})]) {
      expect(await run(await serve(handler, (error) => errors.push(String(error))))).toEqual(UNCHECKED);
    }
    expect(errors).toEqual(['Error: Boom', expect.stringContaining('10 s')]);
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
    await expect.poll(() => readFileSync(`/proc/${child.pid}/comm`, 'utf8'), { timeout: 30_000 }).toBe('agent-guard\n');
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
