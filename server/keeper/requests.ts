import { DECIDERS } from '@/common/actions';
import { PUSH_TOOL } from '@/common/policy/names';
import type { Hit, ToolCall } from '@/guard/types';
import type { ToKeeper } from '../protocol/keeper';
import type { During } from '../protocol/network';
import type { RequestKind } from './decide';
import { type Hold, type Holds, type Question, type Resolution, refusal } from './holds';
import type { Link } from './link';
import type { Recorder } from './recorder';
import type { Status } from './status';
import { fingerprintOf } from './waivers';

/** How long an approved install may take. */
const INSTALL_MS = 20 * 60 * 1000;

export interface RequestParts {
  holds: Holds;
  link: Link;
  recorder: Recorder;
  status: Status;
  /** False where the CLI does not say in which folder a call would run. */
  folderKnown: boolean;
}

interface Subject {
  call: ToolCall;
  callId?: string;
  /** The rules that ask. */
  asks: Hit[];
  /** For a connection: the call that led to it. */
  during?: During;
  /** For a push. */
  commits?: string;
}

/** The kinds of request: what each shows, who decides it, and what an approval does. */
export class Requests {
  /** The CLI's own dialogs, with the fingerprints of their calls. */
  readonly #cliPrompts = new Map<Hold, string>();

  constructor(private readonly parts: RequestParts) {
    parts.link.setMaxListeners(0);
  }

  get hasOpen(): boolean {
    return this.parts.holds.hasOpen;
  }

  get isUnattended(): boolean {
    return this.parts.holds.isUnattended;
  }

  ask(request: RequestKind, subject: Subject, cancelled: AbortSignal): Promise<Resolution> {
    const { holds, folderKnown } = this.parts;
    const question = this.#question(subject);
    switch (request.kind) {
      case 'call': {
        // An approval is bound to a folder, which must then be known.
        const rememberable = request.rememberable && folderKnown;
        return holds.open(
          { ...question, rememberable },
          { cancelled, onApproved: ({ remember }) => ({ runs: true, remember: remember && rememberable }) },
        ).resolution;
      }
      case 'install':
        return holds.open(
          { ...question, aptPackages: request.packages, decidedBy: 'owners' },
          { cancelled, onApproved: ({ requestId }) => this.#awaitInstall(requestId, request.packages) },
        ).resolution;
      case 'cli_prompt': {
        const hold = holds.open(question, { cancelled, onApproved: () => ({ runs: true, remember: false }) });
        this.#cliPrompts.set(hold, withoutFolder(subject.call));
        return hold.resolution.finally(() => this.#cliPrompts.delete(hold));
      }
    }
  }

  /** Such a request may outlive the connection, and the call, that it was made for. */
  askAboutHost(where: string, subject: Subject): Hold {
    return this.parts.holds.open(this.#question(subject), {
      wording: { subject: `the connection to ${where}`, fate: 'it was not made' },
      onApproved: () => ({ runs: true, remember: true }),
    });
  }

  /** It ends with the program that waits for it, which says nothing of the agent's turn. */
  askAboutGit(subject: Subject, programEnded: AbortSignal): Promise<Resolution> {
    const hold = this.parts.holds.open(this.#question(subject), {
      cancelled: new AbortController().signal,
      wording: { subject: subject.call.tool === PUSH_TOOL ? 'this push' : 'this request', fate: 'it was not sent' },
      onApproved: () => ({ runs: true, remember: false }),
    });
    const withdraw = (): void => hold.close('withdrawn', refusal('the program ended before anyone answered.'));
    if (programEnded.aborted) withdraw();
    else programEnded.addEventListener('abort', withdraw);
    return hold.resolution;
  }

  /** A yes in the terminal leaves the hook waiting, so the CLI's own prompts are closed by what happens next. */
  answeredInTerminal(call?: ToolCall): void {
    for (const [hold, fingerprint] of this.#cliPrompts) {
      if (!call || fingerprint === withoutFolder(call))
        hold.close('answered_in_terminal', refusal('this was answered in the terminal.'));
    }
  }

  #question({ call, callId, asks, during, commits }: Subject): Question {
    const { recorder, folderKnown } = this.parts;
    return {
      callId,
      during,
      commits: commits && recorder.screenText(commits),
      call: recorder.wholeCall(call),
      hits: recorder.hits(asks),
      decidedBy: DECIDERS.findLast((decider) => asks.some((hit) => hit.decidedBy === decider)) ?? 'person',
      rememberable: false,
      folderKnown,
    };
  }

  /** The call itself never runs: the agent is told how the install went. */
  #awaitInstall(requestId: string, packages: string[]): Promise<Resolution> {
    const { link, status } = this.parts;
    status.set('working', `Installing ${packages.join(', ')}`);
    return new Promise((resolve) => {
      const finish = (outcome: string): void => {
        clearTimeout(timer);
        link.off('installed', onInstalled);
        resolve(refusal(outcome));
      };
      const onInstalled = (message: Extract<ToKeeper, { type: 'installed' }>): void => {
        if (message.requestId === requestId) finish(message.outcome);
      };
      const overdue = 'the install was approved, but has not finished. Check later whether the tool is there.';
      const timer = setTimeout(() => finish(overdue), INSTALL_MS);
      link.on('installed', onInstalled);
    });
  }
}

/** The call itself may have changed the folder by the time its result comes. */
function withoutFolder(call: ToolCall): string {
  return fingerprintOf({ ...call, cwd: '' });
}
