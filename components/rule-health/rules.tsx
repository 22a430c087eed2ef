import { SearchX } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { ADVICE_KINDS, type Advice, ENOUGH_CALLS } from '@/common/analytics';
import { counted } from '@/common/text';
import type { GuardrailsDraft } from '@/components/policy/guardrails/draft';
import { RuleDialog } from '@/components/policy/rule-form/rule-dialog';
import { ActionBadge } from '@/components/ui/badge';
import { Callout } from '@/components/ui/callout';
import { Segmented } from '@/components/ui/choice';
import { EmptyState } from '@/components/ui/empty-state';
import { SearchInput, Select } from '@/components/ui/input';
import { RelativeTime } from '@/components/ui/time';
import { VirtualList } from '@/components/ui/virtual-list';
import type { HealthView, RuleHealth } from '@/server/console/rule-health/schemas';
import { ADVICE_LOOKS, AdviceButton, AdviceLine } from './advice';
import { RuleDetails } from './rule-details';
import { Sparkline } from './sparkline';

const PERIODS = ['7', '30', '90'];

interface RulesProps {
  view: HealthView;
  draft: GuardrailsDraft;
  days: string;
  onDays(days: string): void;
}

export function Rules({ view, draft, days, onDays }: RulesProps): ReactNode {
  const [kind, setKind] = useState<Advice['kind'] | 'all'>('all');
  const [search, setSearch] = useState('');
  const [openId, setOpenId] = useState<string>();
  const [editedId, setEditedId] = useState<string>();
  const shown = useMemo(() => {
    const urgency = ({ advice }: RuleHealth): number => ADVICE_KINDS.indexOf(advice.kind);
    return view.rules
      .filter(({ advice }) => kind === 'all' || advice.kind === kind)
      .filter(({ id, title = '' }) => `${id} ${title}`.toLowerCase().includes(search.trim().toLowerCase()))
      .sort((a, b) => urgency(a) - urgency(b) || b.hits - a.hits || Number(Boolean(a.pack)) - Number(Boolean(b.pack)));
  }, [view, kind, search]);
  const open = view.rules.find(({ id }) => id === openId);
  const kinds = ADVICE_KINDS.map((value) => {
    const count = view.rules.filter(({ advice }) => advice.kind === value).length;
    return {
      value,
      label: value === 'keep' || count === 0 ? ADVICE_LOOKS[value].label : `${ADVICE_LOOKS[value].label} ${count}`,
    };
  });
  const edit = (id: string): void => {
    setOpenId(undefined);
    setEditedId(id);
  };
  return (
    <>
      <div className="flex flex-wrap gap-2">
        <Segmented
          label="Advice"
          options={[{ value: 'all' as const, label: 'All' }, ...kinds]}
          value={kind}
          onValueChange={setKind}
          className="max-sm:w-full"
        />
        <SearchInput
          label="Search rules"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
          className="min-w-0 flex-1 basis-36"
        />
        <Select aria-label="Period" value={days} onChange={({ target }) => onDays(target.value)}>
          {PERIODS.map((period) => (
            <option key={period} value={period}>
              Last {period} days
            </option>
          ))}
        </Select>
      </div>
      {view.calls < ENOUGH_CALLS ? (
        <Callout>
          The guard saw {counted(view.calls, 'call')} in this period. That is too little traffic to call any rule stale.
        </Callout>
      ) : (
        <p className="text-muted text-xs">
          {counted(view.rules.length, 'rule')} in force, and {counted(view.calls, 'call')} in this period.
        </p>
      )}
      {shown.length === 0 ? (
        <EmptyState icon={SearchX} title="No such rule">
          Try other advice, or another search.
        </EmptyState>
      ) : (
        <VirtualList label="Rules" items={shown} rowHeight={68}>
          {(rule) => (
            <RuleRow rule={rule} onOpen={() => setOpenId(rule.id)}>
              <AdviceButton {...{ rule, draft }} onEdit={() => edit(rule.id)} />
            </RuleRow>
          )}
        </VirtualList>
      )}
      {open && (
        <RuleDetails
          rule={open}
          from={view.from}
          draft={draft}
          onEdit={() => edit(open.id)}
          onClose={() => setOpenId(undefined)}
        />
      )}
      {editedId && <RuleDialog rule={{ id: editedId }} onClose={() => setEditedId(undefined)} />}
    </>
  );
}

function RuleRow({ rule, onOpen, children }: { rule: RuleHealth; onOpen(): void; children: ReactNode }): ReactNode {
  return (
    <div className="relative flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2.5 hover:bg-subtle/60">
      <div className="min-w-0 flex-1 basis-72 space-y-1">
        <div className="flex flex-wrap items-center gap-x-2">
          <button
            type="button"
            onClick={onOpen}
            className="wrap-anywhere text-left font-medium after:absolute after:inset-0"
          >
            {rule.title ?? rule.id}
          </button>
          <ActionBadge action={rule.action} />
        </div>
        <AdviceLine advice={rule.advice} />
      </div>
      <div className="flex items-center gap-3 max-sm:w-full">
        <Sparkline values={rule.dailyHits} />
        <div className="w-20 text-xs tabular-nums max-sm:flex-1">
          <p>{counted(rule.hits, 'hit')}</p>
          <p className="text-muted">{rule.lastHitAt ? <RelativeTime time={rule.lastHitAt} /> : 'never'}</p>
        </div>
        <div className="flex justify-end *:relative sm:w-32">{children}</div>
      </div>
    </div>
  );
}
