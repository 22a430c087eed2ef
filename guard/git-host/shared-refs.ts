import type { Finding, ToolCall } from '../types';
import { BRANCH_PREFIX, type PushedRef, pushedRefOf, TAG_PREFIX } from './calls';

const VERBS = { create: 'creates', update: 'moves', rewrite: 'overwrites', delete: 'deletes' };

/** What a push changes beyond the session's own branches. A command does not show that, but a `Push` call does. */
export function sharedRefsIn(call: ToolCall): Finding[] {
  const pushed = pushedRefOf(call);
  const detail = pushed && describe(pushed);
  return detail ? [{ subject: pushed.command, detail, situational: true }] : [];
}

function describe({ ref, change, own, otherRepository }: PushedRef): string | undefined {
  const verb = VERBS[change];
  if (otherRepository) return `It ${verb} ${ref} in ${otherRepository}, which is not this project's repository.`;
  if (ref.startsWith(TAG_PREFIX)) return `It ${verb} the tag ${ref.slice(TAG_PREFIX.length)}.`;
  if (!ref.startsWith(BRANCH_PREFIX)) return `It ${verb} ${ref}.`;
  if (own || change === 'create') return undefined;
  return `It ${verb} the branch ${ref.slice(BRANCH_PREFIX.length)}, which this session did not create.`;
}
