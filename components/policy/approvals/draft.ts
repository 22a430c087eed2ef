import { compareApprovals, INSTALLS_TITLE, toolsByKey } from '@/common/policy/changes';
import { toolName } from '@/common/policy/names';
import { api, call } from '@/components/api/client';
import type { Approvals, Saved } from '@/server/console/policy/schemas';
import { itemsUnder, type PartSpec } from '../draft/part';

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
    installs: items.get('installs') as Approvals['installs'],
    tools: itemsUnder(items, 'tool:'),
    waitSeconds: items.get('wait') as number,
  }),
  compare: compareApprovals,
  nameAt({ tools }, path) {
    const tool = tools[Number(path.match(/^tools\.(\d+)/)?.[1])];
    return tool ? toolName(tool) : path.startsWith('installs') ? INSTALLS_TITLE : undefined;
  },
};
