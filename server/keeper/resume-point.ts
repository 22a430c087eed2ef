import type { HookEvent } from '@/guard/agents/adapter';
import type { Program } from './program';
import type { Reporter } from './reporter';

/** The id will be an argument, so it is checked. */
const SAFE_ID = /^\w[\w-]{0,99}$/;

/** Keeps the console told of the conversation that Resume continues. */
export class ResumePoint {
  #latest?: string;
  #reported?: string;
  #heardAt = Date.now();

  constructor(
    private readonly program: Program,
    private readonly reporter: Pick<Reporter, 'report'>,
  ) {
    this.#latest = program.launch.resume;
    this.#reported = program.launch.resume;
  }

  heard({ kind, conversationId: id = '' }: HookEvent): void {
    this.#heardAt = Date.now();
    if (kind === 'cleared') this.#report(undefined);
    if ((kind === 'prompt' || kind === 'session_start') && SAFE_ID.test(id)) {
      this.#latest = id;
      this.#report(id);
    }
  }

  /** For a CLI whose hook is silent about `/clear`. A sub-agent's conversation is older than the hook's last event. */
  titled(title: string): void {
    const shown = this.program.adapter.conversationInTitle?.(title);
    if (!shown) return;
    if (this.#latest?.startsWith(shown.idPrefix)) this.#report(this.#latest);
    else if (shown.beganAt > this.#heardAt) this.#report(undefined);
  }

  #report(id: string | undefined): void {
    if (id !== this.#reported) this.reporter.report({ type: 'conversation', id });
    this.#reported = id;
  }
}
