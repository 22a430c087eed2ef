import type { InboxItem } from '@/server/console/inbox/schemas';
import { CONNECT_TOOL } from './policy/names';

/** What happened, in words that are safe to show outside the console. */
export function headlineOf(item: InboxItem): string {
  if (item.kind === 'block' && item.call.tool === CONNECT_TOOL) return 'Connection refused';
  if (item.kind === 'block') return item.hit.action === 'deny' ? 'Call denied' : 'Call blocked';
  if (item.kind === 'limit') return item.paused ? 'Paused at a limit' : 'Limit reached';
  if (item.kind === 'dispute_answered')
    return item.passes ? 'The call you reported now passes' : 'Your report was closed';
  return {
    approval: 'Approval needed',
    budget: 'Budget used up',
    budget_warning: 'Budget nearly used up',
    unpriced_model: 'A model has no price',
    dispute: 'A rule may be wrong',
    guard_error: 'Guard error',
    guard_silent: 'Guard not reporting',
    interrupted: 'Session interrupted',
    unanswered: 'Nobody answered',
  }[item.kind];
}
