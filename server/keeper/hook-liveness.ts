import type { Reporter } from './reporter';

/** Every CLI reports a prompt at once. This allows for a machine under load. */
const SILENCE_TIMEOUT_MS = 15_000;

/** Notices a hook that is not wired, through which calls would run unchecked without any error. */
export class HookLiveness {
  #heard = false;
  #silent = false;
  #timer?: NodeJS.Timeout;

  constructor(private readonly reporter: Reporter) {}

  get hasHeard(): boolean {
    return this.#heard;
  }

  prompted(): void {
    if (this.#heard) return;
    this.#timer ??= setTimeout(() => {
      this.#silent = true;
      this.reporter.report({ type: 'guard_silent', silent: true });
    }, SILENCE_TIMEOUT_MS);
  }

  heard(): void {
    this.#heard = true;
    clearTimeout(this.#timer);
    if (this.#silent) this.reporter.report({ type: 'guard_silent', silent: false });
    this.#silent = false;
  }
}
