import { statfsSync, writeFileSync } from 'node:fs';
import { attempt } from '@/guard/errors';
import type { LimitReached, SessionLimits } from '../../protocol/limits';
import { signal } from '../../supervisor/processes';
import { OOM_SCORES } from './command';
import { countKernelKills } from './control-groups';
import { MB } from './defaults';
import { DiskBudget, type DiskSpace } from './disk';
import { diskHogs, isCliTheHog, memoryHogs, type Processes, processHogs } from './hogs';
import { measureFiles } from './measure-files';
import { ProcessTable, type SessionProcess, total, withSharedMemorySplit } from './process-table';
import type { SharedTmp } from './shared-tmp';

const LOOK_EVERY_MS = { busy: 200, idle: 1000 };
/** How long a session counts as busy after it last wrote, grew, or started or ended a process. */
const BUSY_MS = 3000;
/** Costly work is followed by a rest this many times as long. */
const REST_FACTOR = 4;
/** A paused session may stay so for days, and measures its files only to learn that it has room again. */
const PAUSED_REST = { factor: 50, atLeastMs: 3000 };
const FREEZE_ROUNDS = 10;
const NAMES_TOLD = 3;
const TMPFS = 0x01021994;

export interface WatcherParts {
  limits: SessionLimits;
  controlGroup?: string;
  /** Any folder on the disk that holds the session's files. */
  disk: string;
  /** The folders that are the session's own. */
  folders: string[];
  sharedTmp?: SharedTmp;
  belongs(pid: number): boolean;
  /** The agent's CLI, and the helpers without which the session cannot run. */
  findEssential(processes: SessionProcess[]): SessionProcess[];
  /** Called before anything is killed, so that the news goes with the result of the call. It does the pausing. */
  onReached(reached: LimitReached): void;
  /** The session that was paused has room again. */
  onCleared(): void;
  onFault(error: unknown): void;
}

/** Holds a session to its limits by looking at it several times a second. It needs no privilege and no namespaces. */
export class LimitWatcher {
  readonly #table: ProcessTable;
  readonly #budget: DiskBudget;
  #last = new Map<number, SessionProcess>();
  #writtenWhenMeasured = new Map<number, number>();
  /** They can take a while to go, and counting them meanwhile would cost others their lives. */
  #killed = new Set<number>();
  #timer?: NodeJS.Timeout;
  #busyUntil = 0;
  #kernelKills = 0;
  #pausedFor?: LimitReached['resource'];
  readonly #restsUntil = { memory: 0, disk: 0 };

  constructor(private readonly parts: WatcherParts) {
    this.#table = new ProcessTable(parts.belongs, statfsSync(parts.disk).type === TMPFS ? 'wchar' : 'write_bytes');
    this.#budget = new DiskBudget(parts.limits.diskMb, this.#space());
  }

  /** Resolves once the files are measured, to whether they are over the limit already. */
  async start(): Promise<boolean> {
    this.#lookIn(0);
    this.expectWork();
    await this.#costly('disk', () => this.#checkDisk());
    return this.#budget.isOverLimit;
  }

  /** Something is about to run. */
  expectWork(): void {
    if (!this.#isBusy && this.#timer) this.#lookIn(LOOK_EVERY_MS.busy);
    this.#busyUntil = performance.now() + BUSY_MS;
  }

  get #isBusy(): boolean {
    return performance.now() < this.#busyUntil;
  }

  #lookIn(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const begun = performance.now();
      try {
        this.#look();
      } catch (error) {
        this.parts.onFault(error);
      }
      const rest = Math.max(LOOK_EVERY_MS.busy, (performance.now() - begun) * REST_FACTOR);
      this.#lookIn(this.#isBusy ? Math.min(rest, LOOK_EVERY_MS.idle) : LOOK_EVERY_MS.idle);
    }, ms);
  }

  #look(): void {
    const { limits } = this.parts;
    const present = this.#table.read({ search: this.#isBusy });
    this.#killed = new Set(present.map(({ pid }) => pid).filter((pid) => this.#killed.has(pid)));
    const all = present.filter(({ pid }) => !this.#killed.has(pid));
    const written = this.#noteChanges(all);
    this.#budget.note(this.#space(), written, this.#isBusy);
    if (this.#pausedFor === 'memory' || this.#pausedFor === 'processes') return;
    if (this.#isBusy) this.parts.sharedTmp?.claimNew();
    this.#watchDisk();
    this.#tellOfKernelKills();
    if (total(all, 'threads') > limits.processes) this.#endProcessHogs(all);
    else if (total(all, 'memory') > limits.memoryMb * MB) void this.#costly('memory', () => this.#checkMemory(all));
  }

  /** Returns the bytes written since the last look. */
  #noteChanges(all: SessionProcess[]): number {
    const before = [...this.#last.values()];
    const written = all.reduce((sum, each) => sum + each.written - (this.#last.get(each.pid)?.written ?? 0), 0);
    const hasNew = all.some(({ pid }) => !this.#last.has(pid));
    if (hasNew) {
      for (const { pid } of this.#split(all).tools.filter(({ pid }) => !this.#last.has(pid)))
        attempt(() => writeFileSync(`/proc/${pid}/oom_score_adj`, String(OOM_SCORES.tools)));
    }
    if (hasNew || all.length < before.length || written > MB || total(all, 'memory') - total(before, 'memory') > MB)
      this.#busyUntil = performance.now() + BUSY_MS;
    this.#last = new Map(all.map((each) => [each.pid, each]));
    return written;
  }

  #endProcessHogs(all: SessionProcess[]): void {
    const limit = this.parts.limits.processes;
    let processes = this.#split(all);
    if (isCliTheHog(processes, 'threads', limit)) {
      this.#act({ resource: 'processes', limit }, [], true);
      return;
    }
    // Stopped first, until no new one turns up, so that none forks into the room that the others leave.
    const stopped = new Map<number, SessionProcess>();
    for (let round = 0; round < FREEZE_ROUNDS; round++) {
      const running = processHogs(processes, limit).filter(({ pid }) => !stopped.has(pid));
      if (running.length === 0) break;
      for (const each of running) {
        signal(each.pid, 'SIGSTOP');
        stopped.set(each.pid, each);
      }
      processes = this.#split(this.#table.read({ search: true }));
    }
    this.#act({ resource: 'processes', limit }, [...stopped.values()], false);
  }

  async #checkMemory(all: SessionProcess[]): Promise<void> {
    const limit = this.parts.limits.memoryMb;
    const exact: SessionProcess[] = [];
    // In turn, so that the keeper's other file work does not queue behind them.
    for (const each of all) exact.push(await withSharedMemorySplit(each));
    if (total(exact, 'memory') <= limit * MB) return;
    const processes = this.#split(exact);
    if (isCliTheHog(processes, 'memory', limit * MB)) this.#act({ resource: 'memory', limit }, [], true);
    else this.#act({ resource: 'memory', limit }, memoryHogs(processes, limit * MB), false);
  }

  #tellOfKernelKills(): void {
    const { controlGroup, limits } = this.parts;
    const count = controlGroup ? countKernelKills(controlGroup) : 0;
    if (count > this.#kernelKills) this.#act({ resource: 'memory', limit: limits.memoryMb }, [], false);
    this.#kernelKills = count;
  }

  #watchDisk(): void {
    const estimate = this.#budget.urgentEstimate();
    if (estimate !== undefined) {
      this.#budget.beginMeasuring();
      this.#judgeDisk(estimate);
    } else if (this.#pausedFor || this.#budget.isMeasureDue(performance.now())) {
      void this.#costly('disk', () => this.#checkDisk());
    }
  }

  async #checkDisk(): Promise<void> {
    this.#budget.beginMeasuring();
    this.#judgeDisk(await measureFiles([...this.parts.folders, ...(this.parts.sharedTmp?.paths ?? [])]));
  }

  #judgeDisk(used: number): void {
    const overrun = this.#budget.measured(used, this.#space(), performance.now());
    const all = this.#table.read({ search: true });
    if (this.#pausedFor === 'disk' || this.#pausedFor === 'free_disk') {
      if (this.#budget.hasRoom) {
        this.#pausedFor = undefined;
        this.parts.onCleared();
      }
    } else if (overrun) {
      const { growth, shouldPause, ...reached } = overrun;
      this.#act(reached, diskHogs(this.#split(all), this.#writtenWhenMeasured, growth), shouldPause);
    }
    // A slow writer takes several measurements to use up the slack, and is charged with all of it.
    if (overrun || this.#budget.hasRoom)
      this.#writtenWhenMeasured = new Map(all.map((each) => [each.pid, each.written]));
  }

  #act(reached: Pick<LimitReached, 'resource' | 'limit'>, hogs: SessionProcess[], paused: boolean): void {
    if (paused) this.#pausedFor = reached.resource;
    const killed = [...new Set(hogs.map(({ name }) => name))].slice(0, NAMES_TOLD);
    try {
      this.parts.onReached({ ...reached, killed, paused });
    } finally {
      for (const { pid } of hogs) {
        signal(pid, 'SIGKILL');
        this.#killed.add(pid);
      }
    }
  }

  /** One of each kind at a time, and for a small share of the time. */
  async #costly(kind: 'memory' | 'disk', work: () => Promise<void>): Promise<void> {
    const begun = performance.now();
    if (begun < this.#restsUntil[kind]) return;
    this.#restsUntil[kind] = Number.POSITIVE_INFINITY;
    await work().catch(this.parts.onFault);
    const took = performance.now() - begun;
    const rest = this.#pausedFor ? Math.max(took * PAUSED_REST.factor, PAUSED_REST.atLeastMs) : took * REST_FACTOR;
    this.#restsUntil[kind] = performance.now() + rest;
  }

  #split(all: SessionProcess[]): Processes {
    const cli = this.parts.findEssential(all);
    return { cli, tools: all.filter((each) => !cli.includes(each)) };
  }

  #space(): DiskSpace {
    const { blocks, bavail, bsize } = statfsSync(this.parts.disk);
    return { size: blocks * bsize, free: bavail * bsize };
  }
}
