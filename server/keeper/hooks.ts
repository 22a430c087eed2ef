import type { Server } from 'node:net';
import type { AgentAdapter, Answer, HookEvent, HookReply } from '@/guard/agents/adapter';
import { attempt, messageOf } from '@/guard/errors';
import { withNudges } from '@/guard/hook/answers';
import { type HookRequest, serveHook } from '@/guard/hook/serve';
import type { BypassDialogs } from './bypass-dialogs';
import type { CallLog } from './call-log';
import type { Gate } from './gate';
import type { SessionWarden } from './git/warden';
import type { HookLiveness } from './hook-liveness';
import type { NetworkGate } from './network/network-gate';
import type { Notices } from './notices';
import type { Recorder } from './recorder';
import type { Reporter } from './reporter';
import type { Requests } from './requests';
import type { ResumePoint } from './resume-point';
import type { Rewind } from './rewind/rewind';
import type { Status } from './status';
import { UncheckedCalls } from './unchecked-calls';

const PASS: Answer = { kind: 'pass' };

export interface HookParts {
  adapter: AgentAdapter;
  workspace: string;
  dialogs: BypassDialogs;
  gate: Gate;
  git?: SessionWarden;
  log: CallLog;
  liveness: HookLiveness;
  network?: NetworkGate;
  notices: Notices;
  recorder: Recorder;
  reporter: Reporter;
  requests: Requests;
  resumePoint: ResumePoint;
  rewind: Rewind;
  status: Status;
}

/** Takes every event of the agent's hook. Calls go to the gate; the rest tell what the session is doing. */
export function answerHooks(server: Server, parts: HookParts): void {
  const { adapter, workspace, log, liveness, recorder, reporter } = parts;
  const unchecked = new UncheckedCalls(recorder, reporter);
  const read = (payload: Buffer): HookEvent => adapter.readEvent(JSON.parse(payload.toString()), workspace);

  function handle(hook: HookRequest): HookReply | Promise<HookReply> {
    const event = read(hook.payload);
    unchecked.received(event);
    liveness.heard(event);
    parts.resumePoint.heard(event);
    const reply = (answer: Answer): HookReply => {
      unchecked.answered(event, answer);
      return adapter.reply(event, answer);
    };
    const answer = answerEvent(event, hook, parts);
    return answer instanceof Promise ? answer.then(reply) : reply(answer);
  }

  serveHook(server, handle, (error, payload) => {
    // A syntax error quotes the payload, cut at a point where redaction could miss a secret.
    const reason = error instanceof SyntaxError ? 'its payload is not JSON' : messageOf(error);
    const event = payload && attempt(() => read(payload));
    if (event?.kind === 'call') unchecked.failedOpen(reason, event);
    else if (payload && !event) unchecked.failedOpen(reason);
    else log.fault(`The guard could not answer its hook: ${reason}`);
  });
}

function answerEvent(
  event: HookEvent,
  hook: HookRequest,
  { dialogs, gate, git, network, notices, recorder, reporter, requests, rewind, status }: HookParts,
): Answer | Promise<Answer> {
  switch (event.kind) {
    case 'call':
      status.work({ delegated: Boolean(event.call.subagent) });
      return gate.call(event, hook);
    case 'result':
      status.resume();
      return gate.result(event);
    case 'permission_request':
      return gate.permissionRequest(event, hook);
    case 'prompt':
      reporter.report(() => ({ type: 'prompt', text: recorder.text(event.text) }));
      status.work({ delegated: false });
      network?.announced.endAll({ subagents: true });
      git?.approved.clear();
      void rewind.prompted(event.text);
      return withNudges(PASS, notices.take());
    case 'waiting':
      void dialogs.confirm(event).then((confirmed) => {
        // The CLI also announces the dialogs that are already in the Inbox.
        if (!confirmed && !requests.hasOpen) status.set('needs_you', recorder.text(event.text, 200));
      });
      return PASS;
    case 'turn_end':
      requests.answeredInTerminal();
      network?.announced.endAll({ subagents: false });
      rewind.turnEnded();
      status.endTurn();
      return PASS;
    case 'quiet':
      rewind.endCalls({ subagents: false });
      status.settle();
      return PASS;
    case 'subagent_end':
      status.endSubagent();
      return PASS;
    default:
      return PASS;
  }
}
