import { setTimeout as sleep } from 'node:timers/promises';
import { fileChanges, summarise } from '@/guard/checkpoints/changes';
import { findLoss } from '@/guard/checkpoints/losses';
import { describeLoss } from '@/guard/checkpoints/messages';
import { namedBy } from '@/guard/checkpoints/named-paths';
import { toText } from '@/guard/checkpoints/paths';
import { isReadOnly } from '@/guard/checkpoints/read-only-tools';
import { IMPORTANCE } from '@/guard/checkpoints/store';
import type { ToolCall } from '@/guard/types';
import type { World } from '@/guard/world';
import { takeNotices } from '../../workspace/checkpoints/coordination';
import type { EventOf } from '../call-log';
import type { Saved } from '../decide';
import type { Notices } from '../notices';
import { type RunningCall, RunningCalls } from './running-calls';
import { Saver, type SaverParts } from './saver';

/** How long a result waits to learn what its call lost. Later news goes with the next one. */
const LOSS_WAIT_MS = 5000;
/** Time for the hook to hand its answer over, before the keeper takes a processor from it. */
const SAVE_DELAY_MS = 30;
const LARGE_DELETE_FILES = 10;
const NAMED_LOSSES = 10;
const LABEL_LENGTH = 100;
/** These write the one file that they name. */
const FILE_TOOLS = ['Write', 'Edit', 'MultiEdit', 'NotebookEdit'];

export interface RewindParts extends Omit<SaverParts, 'inUse'> {
  world: World;
  notices: Notices;
}

/** Keeps a checkpoint before every call and prompt, and works out what each call changed. */
export class Rewind {
  readonly running: RunningCalls;
  /** Absent until there is a checkout, and so always in a terminal that only signs in. */
  saver?: Saver;
  #prompts = 0;

  constructor(private readonly parts: RewindParts) {
    this.running = new RunningCalls(parts.folder);
  }

  /** The first checkpoint reads every file, so it begins while the agent starts. */
  start(): void {
    const { folder, notices } = this.parts;
    this.saver = new Saver({ ...this.parts, inUse: () => this.running.all.flatMap(({ before }) => before ?? []) });
    notices.addSource(() => takeNotices(folder));
    void this.saver.save();
  }

  /** Follow it with `callRuns` or `cancelCall`. */
  async beforeCall({ call, callId }: EventOf<'call'>): Promise<Saved | undefined> {
    if (!this.saver || isReadOnly(call)) return undefined;
    this.#finishEnded();
    const running = await this.running.start(callId, call);
    const saved = await this.saver.saveInTime();
    if ('id' in saved) running.before = saved.id;
    return saved;
  }

  callRuns({ call, callId }: EventOf<'call'>, { discardsWork }: { discardsWork: boolean }): void {
    const before = this.running.latest(callId)?.before;
    if (!before) return;
    setTimeout(() => this.#mark(before, call, discardsWork ? IMPORTANCE.loss : IMPORTANCE.ordinary), SAVE_DELAY_MS);
    if (!discardsWork) return;
    const { recorder, reporter } = this.parts;
    reporter.report(() => ({ type: 'checkpoint', checkpoint: before, callId, summary: recorder.call(call).summary }));
  }

  cancelCall({ callId }: EventOf<'call'>): void {
    this.running.end(this.running.latest(callId));
  }

  /** Saves what the call did: at once if there may be a loss to tell the agent of, and else in a moment. */
  async afterCall({ callId, call }: EventOf<'result'>): Promise<void> {
    const running = this.running.latest(callId);
    if (!running) return;
    const mayHaveLost =
      running.before && !FILE_TOOLS.includes(call.tool) && (await this.saver?.checkpoints.mayHaveLostFiles());
    if (mayHaveLost) {
      await Promise.race([this.#finish(running), sleep(LOSS_WAIT_MS, undefined, { ref: false })]);
    } else {
      running.hasEnded = true;
      setTimeout(() => this.#finishEnded(), SAVE_DELAY_MS);
    }
  }

  async prompted(text: string): Promise<void> {
    const number = ++this.#prompts;
    this.endCalls({ subagents: true });
    const saved = await this.saver?.save();
    if (!saved || !('id' in saved)) return;
    const { recorder, reporter } = this.parts;
    this.saver?.mark(saved.id, recorder.text(text, LABEL_LENGTH).replace(/\s+/g, ' '), IMPORTANCE.prompt);
    if (number === this.#prompts) reporter.report({ type: 'prompt_checkpoint', checkpoint: saved.id });
  }

  turnEnded(): void {
    this.endCalls({ subagents: false });
    void this.saver?.verify();
  }

  /** Ends the calls that reported no result. Those of sub-agents may outlast their parent's turn. */
  endCalls({ subagents }: { subagents: boolean }): void {
    this.#finishEnded();
    for (const running of this.running.all.filter(({ call }) => subagents || !call.subagent)) {
      // After other calls, nobody can tell what this one changed.
      if (running.overlapped) this.running.end(running);
      else void this.#finish(running);
    }
  }

  #finishEnded(): void {
    for (const running of this.running.all.filter(({ hasEnded }) => hasEnded)) void this.#finish(running);
  }

  async #finish(running: RunningCall): Promise<void> {
    const { saver } = this;
    const after = saver?.save({ full: saver.canScanAtOnce && !FILE_TOOLS.includes(running.call.tool) });
    this.running.end(running);
    const saved = await after;
    if (saver && saved && 'id' in saved) await this.#reportChanges(saver, running, saved.id);
  }

  async #reportChanges(saver: Saver, running: RunningCall, after: string): Promise<void> {
    const { call, callId, before } = running;
    const { notices, recorder, reporter, world } = this.parts;
    const { checkpoints } = saver;
    const { store } = checkpoints;
    const [from, to] = [before && store.find(before), store.find(after)];
    if (!from || !to || from.id === to.id) return;
    const changes = store.entries.between(from.number, to.number);
    const summary = await summarise(store.contents, changes);
    if (!summary) return;
    const others = this.running.all.filter((other) => other.before !== after && !isDelegation(other.call));
    const overlapped = running.overlapped || others.some((other) => other.call.tool === 'Bash');
    for (const other of this.running.all) other.overlapped ||= other.before !== undefined && other.before !== after;

    // A sub-agent's own calls have each been looked at, and an undo deletes what it is meant to.
    const isLookedAt = !isDelegation(call) && !FILE_TOOLS.includes(call.tool) && !running.restored;
    const loss = isLookedAt ? await findLoss(checkpoints, changes, namedBy(call, world)) : undefined;
    if (loss) notices.add(describeLoss(from.id, loss));
    const deleted = fileChanges(changes).filter((change) => !change.to).length;
    const importance = loss
      ? IMPORTANCE.loss
      : deleted >= LARGE_DELETE_FILES
        ? IMPORTANCE.largeDelete
        : IMPORTANCE.ordinary;
    if (overlapped || importance > IMPORTANCE.ordinary) this.#mark(from.id, call, importance);
    const lost = loss?.paths.slice(0, NAMED_LOSSES).map((path) => recorder.text(toText(path), 200));
    reporter.report({
      type: 'call_changed',
      callId,
      checkpoint: from.id,
      changes: { ...summary, after, overlapped, lost },
    });
  }

  #mark(checkpoint: string, call: ToolCall, importance: number): void {
    const { summary } = this.parts.recorder.call(call);
    const label = call.tool === 'Bash' ? summary : `${call.tool} ${summary}`;
    this.saver?.mark(checkpoint, label.slice(0, LABEL_LENGTH).replace(/\s+/g, ' '), importance);
  }
}

function isDelegation({ tool }: ToolCall): boolean {
  return tool === 'Agent' || tool === 'Task';
}
