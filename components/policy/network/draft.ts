import { entriesByKey, entryName } from '@/common/policy/hosts';
import { compareNetwork } from '@/common/policy/network-changes';
import { api, call } from '@/components/api/client';
import type { Network } from '@/guard/network/list';
import type { Saved } from '@/server/console/policy/schemas';
import { itemsUnder, type PartSpec } from '../draft/part';

export const NETWORK: PartSpec<Network> = {
  part: 'network',
  title: 'Network',
  load: (revision) => call<Saved<Network>>(api.network.$get({ query: { revision: revision?.toString() } })),
  save: (content, revision) => call<Saved<Network>>(api.network.$put({ json: { ...content, revision } })),
  check: (content) => call(api.network.check.$post({ json: content })),
  toItems: (content) =>
    new Map<string, unknown>([
      ['unlisted', content.unlisted],
      ['fetchTool', content.fetchTool],
      ['setUp', content.setUp],
      ...entriesByKey(content),
    ]),
  fromItems: (items) => ({
    unlisted: items.get('unlisted') as Network['unlisted'],
    fetchTool: items.get('fetchTool') as Network['fetchTool'],
    setUp: items.get('setUp') as Network['setUp'],
    hosts: itemsUnder(items, 'host:'),
  }),
  compare: compareNetwork,
  nameAt({ hosts }, path) {
    const entry = hosts[Number(path.match(/^hosts\.(\d+)/)?.[1])];
    return entry && entryName(entry);
  },
};
