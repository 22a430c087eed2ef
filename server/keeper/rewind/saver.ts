import { realpathSync } from 'node:fs';
import path from 'node:path';
import { CHECKPOINT_LIMITS, type LeftOut, rebuildableLast } from '@/common/checkpoints';
import { type CheckpointOptions, Checkpoints } from '@/guard/checkpoints/checkpoints';
import { toText } from '@/guard/checkpoints/paths';
import { messageOf } from '@/guard/errors';
import type { Saved } from '../decide';
import type { Recorder } from '../recorder';
import type { Reporter } from '../reporter';

const SHOWN_LEFT_OUT = 50;
/** A large checkout is scanned only once the session has been quiet this long. */
const QUIET_MS = 3000;

export interface SaverParts extends Omit<CheckpointOptions, 'watch' | 'onSaved' | 'onRemoved'> {
  /** The checkout, at the path where the agent has it. */
  workspace: string;
  recorder: Recorder;
  reporter: Reporter;
}

/** Saves a session's checkpoints within a time limit, and reports them. It never throws. */
export class Saver {
  readonly #realWorkspace: string;
  #checkpoints?: Checkpoints;
  #leftOut: LeftOut[] = [];
  #failure?: string;
  #reported = '';
  /** A save has run past its limit, and is still going. */
  #isOverdue = false;
  #scan = new AbortController();

  constructor(private readonly parts: SaverParts) {
    const { workspace } = parts;
    this.#realWorkspace = path.join(realpathSync(path.dirname(workspace)), path.basename(workspace));
  }

  /** Throws if the store cannot be opened, as on a full disk. The next use tries again. */
  get checkpoints(): Checkpoints {
    const { reporter } = this.parts;
    this.#checkpoints ??= new Checkpoints({
      ...this.parts,
      watch: true,
      onSaved: ({ id }, leftOut) => {
        this.#leftOut = leftOut.map((each) => ({ ...each, path: toText(each.path) }));
        reporter.report({ type: 'checkpoint_added', checkpoint: id });
      },
      onRemoved: (checkpoints) => reporter.report({ type: 'checkpoints_removed', checkpoints }),
    });
    return this.#checkpoints;
  }

  /** For a call that is waiting. A save that is too slow goes on, but is not that call's checkpoint. */
  saveInTime(): Promise<Saved> {
    const { waitSeconds } = CHECKPOINT_LIMITS;
    const overdue = { failure: `Saving took over ${waitSeconds} s.` };
    if (this.#isOverdue) return Promise.resolve(overdue);
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        this.#isOverdue = true;
        resolve(this.#record(overdue));
      }, waitSeconds * 1000);
      void this.save().then((saved) => {
        clearTimeout(timer);
        this.#isOverdue = false;
        resolve(saved);
      });
    });
  }

  async save({ full = false } = {}): Promise<Saved> {
    this.#scan.abort();
    try {
      const { id } = await this.checkpoints.save({ full });
      return this.#record({ id, root: this.#realWorkspace, leftOut: this.#leftOut });
    } catch (error) {
      return this.#record({ failure: messageOf(error) });
    }
  }

  /** Whether a full scan is quick enough for the next call to wait behind it. */
  get canScanAtOnce(): boolean {
    return this.#checkpoints?.isSmall ?? false;
  }

  /** Checks the watcher with a full scan. That of a large checkout gives way to any other save. */
  async verify(): Promise<void> {
    await this.save({ full: this.canScanAtOnce });
    if (this.canScanAtOnce) return;
    this.#scan.abort();
    this.#scan = new AbortController();
    const { signal } = this.#scan;
    const scan = (): void =>
      void this.#checkpoints?.save({ full: true, signal }).then(
        () => this.#report(),
        () => {},
      );
    const timer = setTimeout(scan, QUIET_MS);
    signal.addEventListener('abort', () => clearTimeout(timer));
  }

  /** Names a checkpoint after what follows it. Losing the name loses no file. */
  mark(id: string, label: string, importance: number): void {
    const checkpoints = this.#checkpoints;
    checkpoints?.lock.hold(() => checkpoints.store.mark(id, label, importance)).catch(() => {});
  }

  #record(saved: Saved): Saved {
    this.#failure = 'failure' in saved ? saved.failure : undefined;
    setImmediate(() => this.#report());
    return saved;
  }

  #report(): void {
    const { recorder, reporter } = this.parts;
    const leftOut = this.#leftOut.toSorted(rebuildableLast).slice(0, SHOWN_LEFT_OUT);
    const state = { failure: this.#failure, leftOut, leftOutCount: this.#leftOut.length };
    if (JSON.stringify(state) === this.#reported) return;
    this.#reported = JSON.stringify(state);
    reporter.report({
      type: 'checkpoint_state',
      state: {
        ...state,
        failure: state.failure && recorder.text(state.failure, 300),
        leftOut: leftOut.map((each) => ({ ...each, path: recorder.text(each.path, 300) })),
      },
    });
  }
}
