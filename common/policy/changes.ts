// What a save changes, in words. The review shows it, and the audit log records it.

import type { ExpandedRule, Rule } from '@/guard/rules/schemas';
import type { Approvals, ApprovedTool, Catalog, Guardrails } from '@/server/console/policy/schemas';
import { expandGuardrails } from './expand';
import { DECIDER_WORDS, describeScope, describeWait, type Facts, ruleFacts, titleOf, whenItAsks } from './labels';
import { toolName, toolRuleId } from './names';
import { weakerDecider, weakerRule, weakerScope } from './weaker';

export interface Change {
  key: string;
  title: string;
  before?: Facts;
  after?: Facts;
  /** Each way in which it lets more through. */
  weaker: string[];
}

type Installs = Approvals['installs'];

export const INSTALLS_TITLE = 'Ask before tools are installed or changed';
const WAIT_TITLE = 'How long a request waits';

export function compareGuardrails(before: Guardrails, after: Guardrails, catalog: Catalog): Change[] {
  const byKey = (content: Guardrails): Map<string, ExpandedRule> =>
    new Map(expandGuardrails(content, catalog).map((rule) => [`rule:${rule.id}`, rule]));
  return compareItems<ExpandedRule>(byKey(before), byKey(after), {
    title: titleOf,
    // A pack's own examples come and go with other changes, and are no change of the owner's.
    facts: (rule) => ruleFacts({ ...rule, examples: ownExamples(rule, catalog) }, catalog),
    weaker: (old, now) => weakerRule(old, now, catalog),
  });
}

function ownExamples({ id, pack, examples }: ExpandedRule, { packs }: Catalog): Rule['examples'] {
  const builtIn = packs.find(({ name }) => name === pack)?.rules.find((rule) => rule.id === id)?.examples;
  const own = (list: 'should_fire' | 'should_not_fire'): string[] | undefined =>
    examples?.[list]?.filter((example) => !builtIn?.[list]?.includes(example));
  return { should_fire: own('should_fire'), should_not_fire: own('should_not_fire') };
}

export function compareApprovals(before: Approvals, after: Approvals, catalog: Catalog): Change[] {
  return [
    ...compareItems<Installs>(new Map([['installs', before.installs]]), new Map([['installs', after.installs]]), {
      title: () => INSTALLS_TITLE,
      facts: (installs) => ({ Status: installs.enabled ? 'On' : 'Off', ...askFacts(installs, catalog) }),
      weaker(old, now) {
        if (!old.enabled) return [];
        return now?.enabled ? weakerAsk(old, now, catalog) : ['Agents will install tools without asking.'];
      },
    }),
    ...compareItems(toolsByKey(before), toolsByKey(after), {
      title: toolName,
      facts: (tool) => ({ 'Asks when': whenItAsks(tool), ...askFacts(tool, catalog) }),
      weaker(old, now) {
        if (!now) return ['It will no longer need approval.'];
        const coversAsMuch = whenItAsks(old) === whenItAsks(now) || (old.tool === now.tool && !now.pattern);
        return [
          ...(coversAsMuch ? [] : ['It matches other calls, so it may ask less.']),
          ...weakerAsk(old, now, catalog),
        ];
      },
    }),
    ...compareItems(new Map([['wait', before.waitSeconds]]), new Map([['wait', after.waitSeconds]]), {
      title: () => WAIT_TITLE,
      facts: (seconds) => ({ Wait: describeWait(seconds) }),
      weaker: () => [],
    }),
  ];
}

export function toolsByKey({ tools }: Approvals): Map<string, ApprovedTool> {
  return new Map(tools.map((tool) => [`tool:${toolRuleId(tool)}`, tool]));
}

type Ask = Pick<ApprovedTool, 'decidedBy' | 'scope'>;

function askFacts({ decidedBy, scope }: Ask, catalog: Catalog): Record<string, string> {
  return { 'Decided by': DECIDER_WORDS[decidedBy], 'Applies to': describeScope(scope, catalog) ?? 'Everyone' };
}

function weakerAsk(before: Ask, after: Ask, catalog: Catalog): string[] {
  return [...weakerDecider(before.decidedBy, after.decidedBy), ...weakerScope(before.scope, after.scope, catalog)];
}

interface Describer<Item> {
  title(item: Item): string;
  facts(item: Item): Facts;
  weaker(before: Item, after?: Item): string[];
  weakerWhenAdded?(item: Item): string[];
}

/** A change for each key whose facts differ. */
export function compareItems<Item>(
  before: Map<string, Item>,
  after: Map<string, Item>,
  describe: Describer<Item>,
): Change[] {
  return [...new Map([...before, ...after])].flatMap(([key, item]) => {
    const [old, now] = [before.get(key), after.get(key)];
    if (old === now) return [];
    const facts = { before: old && describe.facts(old), after: now && describe.facts(now) };
    if (JSON.stringify(facts.before) === JSON.stringify(facts.after)) return [];
    const weaker = old ? describe.weaker(old, now) : (describe.weakerWhenAdded?.(item) ?? []);
    return { key, title: describe.title(item), ...facts, weaker };
  });
}
