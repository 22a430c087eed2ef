import { fieldsOf, textOf } from '../json';
import type { Answer, HookEvent, HookReply } from './adapter';
import { blockReply, callIdOf, callOf, failure, jsonReply, openPayload, passReply, startOf } from './payload';

// Claude Code's hook protocol, which Codex also speaks.

/** These tools put a question to the person, so a yes from the hook would not answer them. */
const QUESTION_TOOLS = new Set(['AskUserQuestion', 'ExitPlanMode']);

/** Claude Code wraps a long paste in these. */
const PASTE_TAG = /<\/?pasted_content id="\w+">/g;

const NUDGE_EVENTS = { call: 'PreToolUse', result: 'PostToolUse', prompt: 'UserPromptSubmit' };

export function readClaudeEvent(payload: unknown, folder?: string): HookEvent {
  const { fields, event } = openPayload(payload, 'PreToolUse');
  const conversationId = textOf(fields.session_id);
  switch (event) {
    case 'PreToolUse':
      return { conversationId, kind: 'call', call: callOf(fields, folder), callId: callIdOf(fields) };
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return {
        conversationId,
        kind: 'result',
        call: callOf(fields, folder),
        callId: callIdOf(fields),
        nativeEvent: event,
        ...(event === 'PostToolUse' ? { outcome: 'ok' } : failure(fields.error)),
        durationMs: typeof fields.duration_ms === 'number' ? fields.duration_ms : undefined,
      };
    case 'PermissionRequest': {
      const call = callOf(fields, folder);
      return QUESTION_TOOLS.has(call.tool)
        ? { conversationId, kind: 'waiting', text: 'The agent has a question in its terminal' }
        : { conversationId, kind: 'permission_request', call };
    }
    case 'SessionStart':
      // It also fires in the middle of a turn, after the conversation is compacted.
      return fields.source === 'compact' ? { kind: 'other' } : startOf(fields);
    case 'UserPromptSubmit': {
      const text = (textOf(fields.prompt) ?? '').replace(PASTE_TAG, '').trim();
      // A background task's result arrives as a prompt that nobody typed.
      return text.startsWith('<task-notification>')
        ? { conversationId, kind: 'other' }
        : { conversationId, kind: 'prompt', text };
    }
    case 'Notification':
      if (fields.notification_type === 'elicitation_dialog') {
        return { conversationId, kind: 'waiting', text: textOf(fields.message) ?? 'A tool needs your input' };
      }
      return { conversationId, kind: fields.notification_type === 'idle_prompt' ? 'quiet' : 'other' };
    case 'StopFailure':
      // The model could not be reached, and the CLI has stopped trying.
      return { conversationId, kind: 'waiting', text: textOf(fields.last_assistant_message) || 'The model failed' };
    case 'SubagentStop':
      return { conversationId, kind: 'subagent_end' };
    case 'Interrupt':
      return { conversationId, kind: 'turn_end' };
    case 'Stop': {
      // A sub-agent in the background is still at work, and its result will start another turn.
      const delegated = [fields.background_tasks].flat().some((task) => fieldsOf(task).type === 'subagent');
      return { conversationId, kind: delegated ? 'other' : 'turn_end' };
    }
    default:
      return { conversationId, kind: 'other' };
  }
}

export function claudeReply(event: HookEvent, answer: Answer): HookReply {
  if (answer.kind === 'pass') return passReply(event, answer, NUDGE_EVENTS);
  if (event.kind === 'permission_request' && answer.kind !== 'ask') {
    const decision = answer.kind === 'grant' ? { behavior: 'allow' } : { behavior: 'deny', message: answer.reason };
    return jsonReply({ hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } });
  }
  // A grant is never passed on for a call: the guard allows nothing that the CLI's own permissions would refuse.
  if (event.kind !== 'call' || answer.kind === 'grant') return jsonReply({});
  if (answer.kind === 'block') return blockReply(answer.reason);
  return jsonReply({
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision: answer.kind,
      permissionDecisionReason: answer.reason,
    },
  });
}
