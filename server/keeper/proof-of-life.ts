import type { Reporter } from './reporter';

/** Every CLI reports a prompt at once. This allows for a machine under load. */
const PATIENCE_MS = 15_000;
/** The shim gives up after 2 s of silence. */
const STALL_MS = 2500;
const TICK_MS = 500;

/** Notices the two ways in which calls run unchecked without any error: a hook that is not wired, and a keeper that stalls. */
export class ProofOfLife {
  #heard = false;
  #silent = false;
  #timer?: NodeJS.Timeout;

  constructor(private readonly reporter: Reporter) {
    let lastTick = performance.now();
    setInterval(() => {
      const stalledMs = performance.now() - lastTick - TICK_MS;
      lastTick = performance.now();
      if (!this.#heard || stalledMs < STALL_MS) return;
      const message = `The guard did not answer for ${Math.round(stalledMs / 1000)} s. A call made in that time ran unchecked.`;
      reporter.report({ type: 'guard_error', message });
    }, TICK_MS);
  }

  get hasHeard(): boolean {
    return this.#heard;
  }

  prompted(): void {
    if (this.#heard) return;
    this.#timer ??= setTimeout(() => {
      this.#silent = true;
      this.reporter.report({ type: 'guard_silent', silent: true });
    }, PATIENCE_MS);
  }

  heard(): void {
    this.#heard = true;
    clearTimeout(this.#timer);
    if (this.#silent) this.reporter.report({ type: 'guard_silent', silent: false });
    this.#silent = false;
  }
}
