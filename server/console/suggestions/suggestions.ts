import { queryKeys } from '@/common/query-keys';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { partAt } from '../policy/revisions';
import type { Dismissal, SuggestionsView } from './schemas';

const MAX_SHOWN = 200;

export async function readSuggestions({ app, actor }: Context): Promise<SuggestionsView> {
  authorize(actor, 'insights.read');
  const saved = new Set((await partAt(app.db, 'guardrails')).content.rules.map(({ id }) => id));
  const dismissed = new Set((await app.db.dismissedSuggestion.findMany()).map(({ ruleId }) => ruleId));
  app.suggestions.refresh(app);
  const { found, calls, state } = app.suggestions;
  const items = found
    .filter(({ rule }) => !saved.has(rule.id))
    .map((suggestion) => ({ ...suggestion, dismissed: dismissed.has(suggestion.rule.id) }))
    .sort((a, b) => Number(a.dismissed) - Number(b.dismissed));
  return { items: items.slice(0, MAX_SHOWN), calls, state };
}

export async function setDismissed({ app, actor }: Context, { ruleId, dismissed }: Dismissal): Promise<void> {
  authorize(actor, 'insights.change');
  const where = { ruleId };
  if (dismissed) await app.db.dismissedSuggestion.upsert({ where, create: where, update: {} });
  else await app.db.dismissedSuggestion.deleteMany({ where });
  app.live.publish([queryKeys.history]);
}
