import { MAIN_FIELDS, toolName, toolRuleId } from '@/common/policy/names';
import { api, call } from '@/components/api/client';
import type { Approvals, ApprovedTool, Catalog, Saved } from '@/server/console/policy/schemas';
import { compareItems, itemsUnder, type PartSpec } from '../draft/part';
import { DECIDER_WORDS, describeScope, describeWait, whenItFires } from '../rules/labels';
import { weakerDecider, weakerScope } from '../rules/weaker';

type Installs = Approvals['installs'];

const INSTALLS_TITLE = 'Ask before tools are installed or changed';
const WAIT_TITLE = 'How long a request waits';
const route = api['tool-approvals'];

export const APPROVALS: PartSpec<Approvals> = {
  part: 'approvals',
  title: 'Tool approvals',
  load: (revision) => call<Saved<Approvals>>(route.$get({ query: { revision: revision?.toString() } })),
  save: (content, revision) => call<Saved<Approvals>>(route.$put({ json: { ...content, revision } })),
  check: (content) => call(route.check.$post({ json: content })),
  toItems: (content) =>
    new Map<string, unknown>([['installs', content.installs], ['wait', content.waitSeconds], ...toolsByKey(content)]),
  fromItems: (items) => ({
    installs: items.get('installs') as Installs,
    tools: itemsUnder(items, 'tool:'),
    waitSeconds: items.get('wait') as number,
  }),
  compare: (before, after, catalog) => [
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
  ],
  nameAt({ tools }, path) {
    const tool = tools[Number(path.match(/^tools\.(\d+)/)?.[1])];
    return tool ? toolName(tool) : path.startsWith('installs') ? INSTALLS_TITLE : undefined;
  },
};

function toolsByKey({ tools }: Approvals): Map<string, ApprovedTool> {
  return new Map(tools.map((tool) => [`tool:${toolRuleId(tool)}`, tool]));
}

type Ask = Pick<ApprovedTool, 'decidedBy' | 'scope'>;

function askFacts({ decidedBy, scope }: Ask, catalog: Catalog): Record<string, string> {
  return { 'Decided by': DECIDER_WORDS[decidedBy], 'Applies to': describeScope(scope, catalog) ?? 'Everyone' };
}

function weakerAsk(before: Ask, after: Ask, catalog: Catalog): string[] {
  return [...weakerDecider(before.decidedBy, after.decidedBy), ...weakerScope(before.scope, after.scope, catalog)];
}

export function whenItAsks({ tool, pattern, field = MAIN_FIELDS.get(tool) }: ApprovedTool): string {
  const match = tool === 'Bash' && field === 'command' ? 'commands' : 'text';
  return whenItFires({ tool, field, match, any: pattern ? [pattern] : [] });
}
