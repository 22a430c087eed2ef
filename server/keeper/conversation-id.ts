import type { HookEvent } from '@/guard/agents/adapter';
import type { Reporter } from './reporter';

/** The id will be an argument, so it is checked. */
const SAFE_ID = /^\w[\w-]{0,99}$/;

/** Returns a listener for the hook's events, which keeps the console told of the conversation that Resume continues. */
export function followConversation(reporter: Reporter): (event: HookEvent) => void {
  let current: string | undefined;
  return ({ kind, conversationId: id }) => {
    if (kind === 'cleared') {
      current = undefined;
      reporter.report({ type: 'conversation' });
    } else if ((kind === 'prompt' || kind === 'session_start') && id && id !== current && SAFE_ID.test(id)) {
      current = id;
      reporter.report({ type: 'conversation', id });
    }
  };
}
