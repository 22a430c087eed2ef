import { realpathSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { quote } from 'shlex';
import { verdictOf } from '@/guard/engine';
import { messageOf } from '@/guard/errors';
import type { Hit, ToolCall, Verdict } from '@/guard/types';
import { prepareCheckpoints, saveCheckpoint } from '../workspace/checkpoints/save';
import { CheckpointStore } from '../workspace/checkpoints/store';
import { SessionRepo } from '../workspace/session-repo';
import type { Recorder } from './recorder';
import type { Reporter } from './reporter';

const TIMEOUT_MS = 15_000;
/** Git reads again any file that was written in the same second as its index. */
const SETTLE_MS = 1100;

/** Saves a checkpoint ahead of a call that would discard work, so that nobody has to be asked. */
export class Undo {
  readonly #top: string;

  constructor(
    private readonly repo: SessionRepo,
    private readonly recorder: Recorder,
    private readonly reporter: Reporter,
  ) {
    this.#top = `${realpathSync(repo.home)}/${repo.folder}`;
  }

  /** Only a head start: a checkpoint does whatever this could not. */
  async prepare(): Promise<void> {
    await setTimeout(SETTLE_MS);
    await prepareCheckpoints(this.repo).catch(() => {});
  }

  /** Whether a checkpoint would leave nothing to ask. */
  settles({ decision, hits }: Verdict): boolean {
    return decision === 'ask' && hits.every((hit) => hit.action !== 'ask' || this.covers(hit));
  }

  covers({ action, findings }: Hit): boolean {
    return (
      action === 'ask' && findings.length > 0 && findings.every(({ recoverableIn }) => recoverableIn === this.#top)
    );
  }

  /** Turns each ask that a checkpoint covers into a nudge. If none can be saved, it stays an ask and says why. */
  async soften(call: ToolCall, callId: string, { hits, errors }: Verdict): Promise<Verdict> {
    const begun = performance.now();
    const change = await this.#save().then(
      (checkpoint) => {
        const { summary } = this.recorder.call(call);
        this.reporter.report({
          type: 'checkpoint',
          checkpoint,
          callId,
          summary,
          durationMs: Math.round(performance.now() - begun),
        });
        return (hit: Hit): Hit => ({
          ...hit,
          action: 'nudge',
          severity: Number.MAX_SAFE_INTEGER,
          message: this.#wayBack(checkpoint),
        });
      },
      (error: unknown) => {
        const detail = `No checkpoint could be saved: ${messageOf(error)}`;
        return (hit: Hit): Hit => ({ ...hit, findings: [{ subject: '', detail }, ...hit.findings] });
      },
    );
    return verdictOf(
      hits.map((hit) => (this.covers(hit) ? change(hit) : hit)),
      errors,
    );
  }

  #save(): Promise<string> {
    const { shell, home, folder } = this.repo;
    const deadline = performance.now() + TIMEOUT_MS;
    const timeLeft = (): number => Math.max(1, Math.round(deadline - performance.now()));
    const hurried = new SessionRepo(
      (command, options) => shell(command, { ...options, timeoutMs: timeLeft() }),
      home,
      folder,
    );
    return saveCheckpoint(hurried).catch((error: unknown) => {
      throw timeLeft() > 1 ? error : new Error(`It took over ${TIMEOUT_MS / 1000} s.`);
    });
  }

  #wayBack(checkpoint: string): string {
    const store = quote(new CheckpointStore(this.repo).folder);
    return [
      'This call discarded uncommitted work, so a checkpoint was saved first. If that was a mistake, get the files back',
      `from the top of the checkout with \`git --git-dir=${store} archive ${checkpoint.slice(0, 12)} | tar -x\``,
      '(name paths before the pipe for only some). The person can also press Restore in Activity, which brings back stashes too.',
    ].join(' ');
  }
}
