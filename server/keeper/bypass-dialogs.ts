import { setTimeout } from 'node:timers/promises';
import type { Program } from './program';
import type { Terminal } from './terminal';
import { waitUntil } from './wait-until';

/** The dialog is drawn only once the hook that announces it has returned. */
const DRAW_MS = 5000;
/** A dialog ignores keys for a moment after it opens. */
const SETTLE_MS = 500;
const TRIES = 4;

/** Under `bypass` only the guard asks. Where the CLI asks anyway about a call that has passed, this says yes. */
export class BypassDialogs {
  #latest = 0;

  constructor(
    private readonly program: Program,
    private readonly terminal: Pick<Terminal, 'text' | 'type'>,
  ) {}

  /** For a dialog that the hook has just announced. Resolves to false if it is left for a person. */
  async confirm({ aboutCall }: { aboutCall?: boolean }): Promise<boolean> {
    const { adapter, launch } = this.program;
    const asks = adapter.supervised.promptBox?.asksDespiteBypass;
    if (!asks || !aboutCall || launch.permissionMode !== 'bypass') return false;
    const dialog = ++this.#latest;
    const isReplaced = (): boolean => dialog !== this.#latest;
    const isShown = (): boolean => !isReplaced() && asks(this.terminal.text({ scrollback: false }));

    if (!(await waitUntil(isShown, DRAW_MS))) return isReplaced();
    for (let tries = 0; tries < TRIES; tries++) {
      await setTimeout(SETTLE_MS);
      if (isShown()) this.terminal.type('\r');
      if (await waitUntil(() => !isShown(), DRAW_MS)) return true;
    }
    return false;
  }
}
