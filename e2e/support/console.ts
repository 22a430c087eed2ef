import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import path from 'node:path';
import { promisify } from 'node:util';
import { Layout } from '@/server/protocol/layout';
import { Client, eventually, type SessionHandle } from './client';
import type { OfflineNetwork } from './offline-network';

export const ROOT = path.join(import.meta.dirname, '../..');
const PASSWORD = 'correct horse battery';
const AGENT_PACKAGES = { claude: '@anthropic-ai/claude-code', codex: '@openai/codex', gemini: '@google/gemini-cli' };
const run = promisify(execFile);

export interface ConsoleOptions {
  env?: Record<string, string>;
  /** False takes the right to make namespaces away from it, as a container does. */
  namespaces?: boolean;
  /** False leaves the set-up link unused. */
  owner?: boolean;
  /** The `agent-guard` command. */
  command?: string[];
  /** Where it runs, in place of the machine's network. */
  network?: OfflineNetwork;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** A real `agent-guard serve`, with a data folder and Linux accounts of its own. `remove` takes them all away. */
export class TestConsole {
  /** A folder that every account can enter. Not in /tmp, where Codex will not keep its helpers. */
  readonly scratch = mkdtempSync('/var/tmp/agent-guard-test-');
  readonly data: string;
  readonly url: string;
  readonly owner: Client;
  /** All that it has printed. */
  output = '';
  supervisor?: ChildProcess;

  constructor(
    readonly port: number,
    private readonly options: ConsoleOptions = {},
  ) {
    chmodSync(this.scratch, 0o755);
    this.data = options.env?.AGENT_GUARD_DATA ?? path.join(this.scratch, 'data');
    this.url = `http://localhost:${port}`;
    this.owner = new Client(this.url);
  }

  static async start(options: ConsoleOptions = {}): Promise<TestConsole> {
    const app = new TestConsole(await freePort(), options);
    try {
      await options.network?.expose(app.port);
      await app.serve();
      if (options.owner !== false) await app.signUpOwner();
    } catch (error) {
      await app.remove();
      throw error;
    }
    return app;
  }

  get env(): NodeJS.ProcessEnv {
    const { PATH, NODE_EXTRA_CA_CERTS } = process.env;
    return {
      PATH,
      NODE_EXTRA_CA_CERTS,
      NODE_ENV: 'production',
      PORT: String(this.port),
      AGENT_GUARD_DATA: this.data,
      ...this.options.env,
    };
  }

  get layout(): Layout {
    return new Layout(this.data, readFileSync(Layout.marker(this.data), 'utf8').trim());
  }

  get setupToken(): string {
    return [...this.output.matchAll(/token=([\w-]+)/g)].at(-1)?.[1] ?? '';
  }

  get consolePid(): number | undefined {
    const pid = this.supervisor?.pid;
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
    return children.map(Number).find((child) => nameOf(child) === 'ag-console');
  }

  async serve(command: string[] = this.#command): Promise<void> {
    const contained = this.options.namespaces === false ? ['setpriv', '--bounding-set=-sys_admin'] : [];
    const [program = '', ...args] = [...(this.options.network?.enter ?? []), ...contained, ...command, 'serve'];
    const printed = this.output.length;
    const child = spawn(program, args, { env: this.env, stdio: ['ignore', 'pipe', 'pipe'] });
    this.supervisor = child;
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (data) => {
        this.output += data;
      });
    }
    await eventually('the console to start', async () => {
      if (child.exitCode !== null) throw new Error(`serve exited:\n${this.output.slice(printed)}`);
      return this.output.includes('is running at', printed);
    });
  }

  /** Ends the supervisor and the console. Sessions go on. */
  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    const child = this.supervisor;
    if (!child || child.exitCode !== null || child.signalCode !== null) return;
    child.kill(signal);
    await once(child, 'close');
  }

  /** Kills the console alone with -9, and waits for the supervisor to start another. */
  async killConsole(): Promise<void> {
    const printed = this.output.length;
    process.kill(await eventually('the console', async () => this.consolePid), 'SIGKILL');
    await eventually('the console to come back', async () => this.output.includes('is running at', printed));
  }

  /** Runs another `agent-guard` command on this install. */
  cli(...args: string[]): Promise<{ stdout: string; stderr: string }> {
    const [program = '', ...rest] = [...this.#command, ...args];
    return run(program, rest, { env: this.env });
  }

  async remove(): Promise<void> {
    await this.stop();
    await this.cli('purge', '--yes');
    rmSync(this.scratch, { recursive: true, force: true });
  }

  signUpOwner(): Promise<Client> {
    return this.#join(this.owner, '/api/setup', this.setupToken, 'Olivia Owner');
  }

  async addPerson(name: string, role: 'member' | 'owner' = 'member'): Promise<Client> {
    const { token } = await this.owner.post('/api/invites', { role });
    return this.#join(new Client(this.url), '/api/invites/accept', token, name);
  }

  async addProject(name = 'demo', repository?: string): Promise<string> {
    return (await this.owner.post('/api/projects', { name, repository })).id;
  }

  /** Puts the project's own copy of a CLI where the Install button would. */
  async provideAgent(agent: keyof typeof AGENT_PACKAGES): Promise<void> {
    const modules = path.join(ROOT, 'e2e/agents/node_modules');
    const { version } = JSON.parse(readFileSync(path.join(modules, AGENT_PACKAGES[agent], 'package.json'), 'utf8'));
    const prefix = path.join(this.data, 'agents', agent, version);
    mkdirSync(prefix, { recursive: true });
    // Hard links are instant, but cannot cross file systems.
    await run('cp', ['-al', modules, prefix]).catch(() =>
      run('cp', ['-af', '--no-preserve=ownership', modules, prefix]),
    );
    await run('chmod', ['-R', 'a+rX', path.dirname(prefix)]);
    symlinkSync(version, path.join(prefix, '../current'));
  }

  /** Where the files that a session has written to its home are kept. */
  async homeOf(session: SessionHandle): Promise<string> {
    const { account, workspace } = await session.view();
    return this.layout.sessionHome(account!, workspace!);
  }

  /** A running session's keeper. */
  async keeperPid(sessionId: string): Promise<number> {
    const journal = this.layout.session(sessionId).journal;
    const { stdout } = await run('find', ['/proc', '-maxdepth', '3', '-path', '/proc/*/fd/*', '-lname', journal]).catch(
      (error) => error,
    );
    const pid = Number(stdout.split('/')[2]);
    if (nameOf(pid) !== 'ag-keeper') throw new Error(`Session ${sessionId} has no keeper`);
    return pid;
  }

  get #command(): string[] {
    return this.options.command ?? [process.execPath, path.join(ROOT, 'bin/agent-guard.js')];
  }

  async #join(client: Client, route: string, token: string, name: string): Promise<Client> {
    Object.assign(client, { name, email: `${name.split(' ')[0]?.toLowerCase()}@example.com`, password: PASSWORD });
    await client.post(route, { token, name, email: client.email, password: PASSWORD });
    client.id = (await client.get('/api/me')).id;
    return client;
  }
}

function nameOf(pid: number): string | undefined {
  try {
    return readFileSync(`/proc/${pid}/comm`, 'utf8').trim();
  } catch {
    return undefined;
  }
}
