import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import type { Run } from '@/guard/git';
import { withoutProxy } from '../gateway/proxy-variables';
import { asUser, ROOT_ENVIRONMENT } from '../protocol/drop';
import { Layout } from '../protocol/layout';
import { run } from '../run';
import type { Shell } from '../workspace/shell';
import { accountOnly } from './account-only';
import type { NetworkDescription, SandboxDescription } from './description';
import { LIMIT_VARIABLES, underLimits } from './limits/command';
import { namespaces } from './namespaces';
import { inOwnNetwork, machineNetwork, OwnNetwork, type SandboxNetwork } from './network';

const BACK_ENDS = { namespaces, account: accountOnly };
/** The numbers of sendmsg, recvmsg and signalfd4. The other 64-bit processors that run agent CLIs share one table. */
const SYSTEM_CALLS = process.arch === 'x64' ? '46,47,289' : '211,212,74';
const HELPER = ['perl', path.join(import.meta.dirname, 'sandbox.pl'), SYSTEM_CALLS];

export interface Command {
  command: string[];
  env: Record<string, string>;
}

/** The start of the command with which the supervisor runs a sandbox's owner. */
export function aroundOwner(description: SandboxDescription): string[] {
  return BACK_ENDS[description.backEnd].aroundOwner(description);
}

/** Without namespaces they outlast the owner. */
export function removeSandboxSockets(layout: Layout, id: string): void {
  for (const name of [id, `${id}.checkout`]) rmSync(layout.sandboxSocket(name), { force: true });
}

/** A running sandbox. It ends with its owner. */
export class Sandbox {
  private constructor(
    readonly description: SandboxDescription,
    private readonly socket: string,
    private readonly init: ChildProcess,
    /** Nothing leaves it until a gateway has been opened on it. */
    readonly ownNetwork?: OwnNetwork,
  ) {}

  get network(): SandboxNetwork {
    return this.ownNetwork ?? machineNetwork;
  }

  /** Of a process that is in its network. */
  get pid(): number {
    return this.init.pid as number;
  }

  /** Needs root. Nothing else here does. */
  static async open(description: SandboxDescription): Promise<Sandbox> {
    BACK_ENDS[description.backEnd].mountHome(description);
    const { id, account, network } = description;
    return Sandbox.#start(description, id, network ? inOwnNetwork(account.uid) : [], network);
  }

  /**
   * Needs root. For making the checkout, which takes the mirror in the person's real home. It shares this sandbox's
   * network, but nothing that the session wrote is in it. Close it before anything of the session's runs.
   */
  openForCheckout(): Promise<Sandbox> {
    const { description } = this;
    const first = BACK_ENDS[description.backEnd].inPersonsHome(description, Number(this.init.pid));
    return Sandbox.#start(description, `${description.id}.checkout`, first);
  }

  static async #start(
    description: SandboxDescription,
    name: string,
    first: string[],
    network?: NetworkDescription,
  ): Promise<Sandbox> {
    const { account, backEnd, data, installId } = description;
    const socket = new Layout(data, installId).sandboxSocket(name);
    mkdirSync(path.dirname(socket), { recursive: true, mode: 0o711 });
    rmSync(socket, { force: true });
    const [program = '', ...args] = [
      ...first,
      ...[...HELPER, 'listen', socket, String(account.uid)],
      // Every process of the sandbox descends from this one, so here it takes on the limits.
      ...underLimits(description.limits, description.controlGroup),
      ...BACK_ENDS[backEnd].aroundInit(description),
      ...asUser(account.uid),
      ...[...HELPER, 'init'],
    ];
    const init = spawn(program, args, {
      env: ROOT_ENVIRONMENT as unknown as NodeJS.ProcessEnv,
      cwd: '/',
      stdio: ['pipe', 'pipe', 'pipe', network ? 'ipc' : 'ignore'],
    }) as ChildProcessWithoutNullStreams;
    const errors = text(init.stderr);
    const isReady = await new Promise<boolean>((resolve, reject) => {
      init.once('error', reject);
      init.stdout.once('data', () => resolve(true)).once('close', () => resolve(false));
    });
    if (!isReady) throw new Error(`The sandbox did not start. ${(await errors).trim()}`);
    return new Sandbox(description, socket, init, network && new OwnNetwork(network, init));
  }

  /**
   * The one way in: a command that runs this one inside, on the same standard streams or terminal, and ends as it does.
   * Killing the one kills the other. No other descriptor is passed on.
   */
  enter({ command, env }: Command, cwd = '/'): Command {
    const variables = { ...LIMIT_VARIABLES, ...(this.description.network ? withoutProxy(env) : env) };
    const inside = Object.entries(variables).map(([name, value]) => [`INSIDE_${name}`, value]);
    return {
      command: [...HELPER, 'enter', this.socket, cwd, ...command],
      env: { ...ROOT_ENVIRONMENT, ...Object.fromEntries(inside) },
    };
  }

  shell(variables: Record<string, string>): Shell {
    return (command, options) => {
      const entered = this.enter({ command, env: { ...variables, ...options?.env } }, options?.cwd);
      return run(entered.command, { ...options, cwd: '/', env: entered.env });
    };
  }

  /** For the guard's own git. */
  readonly runSync: Run = (name, words, options) => {
    const variables = Object.entries(options.env ?? {}).filter(([, value]) => value !== undefined);
    const { command, env } = this.enter({
      command: [name, ...words],
      env: Object.fromEntries(variables) as Command['env'],
    });
    const [program = '', ...args] = command;
    return spawnSync(program, args, { ...options, env: env as NodeJS.ProcessEnv });
  };

  /** With namespaces, every process in it ends. */
  close(): void {
    this.init.stdin?.end();
    if (this.init.connected) this.init.disconnect();
  }
}

/** What an owner does once its sandbox is open. */
export function dropRoot({ account: { uid }, backEnd }: Pick<SandboxDescription, 'account' | 'backEnd'>): void {
  process.setgroups?.([uid]);
  process.setgid?.(uid);
  process.setuid?.(uid);
  // Without its own mounts, a session shares /tmp with everyone.
  process.umask(backEnd === 'namespaces' ? 0o022 : 0o077);
}
