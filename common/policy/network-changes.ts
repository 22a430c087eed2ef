import type { HostEntry, Network } from '@/guard/network/list';
import type { Catalog } from '@/server/console/policy/schemas';
import { type Change, compareItems } from './changes';
import { entriesByKey, entryName } from './hosts';
import { describeScope, sentenceCase } from './labels';
import { weakerScope } from './weaker';

export type NetworkSetting = Exclude<keyof Network, 'hosts'>;
type Choice = Network[NetworkSetting];

export const NETWORK_SETTINGS: Record<NetworkSetting, string> = {
  unlisted: 'Hosts that are not on the list',
  fetchTool: 'Pages that the agent’s fetch tool reads',
  setUp: 'Hosts that a project’s set-up command reaches',
};

const STRICTNESS: Record<Choice, number> = { allow: 0, monitor: 0, ask: 1, deny: 2 };

export function compareNetwork(before: Network, after: Network, catalog: Catalog): Change[] {
  const settings = (Object.keys(NETWORK_SETTINGS) as NetworkSetting[]).flatMap((key) =>
    compareItems<Choice>(new Map([[key, before[key]]]), new Map([[key, after[key]]]), {
      title: () => NETWORK_SETTINGS[key],
      facts: (choice) => ({ Action: sentenceCase(choice) }),
      weaker: (old, now = old) => weakerChoice(old, now),
    }),
  );
  const hosts = compareItems(entriesByKey(before), entriesByKey(after), {
    title: entryName,
    facts: ({ action, scope }) => ({
      Action: sentenceCase(action),
      'Applies to': describeScope(scope, catalog) ?? 'Everyone',
    }),
    weaker: (old, now) => weakerEntry(old, now, catalog),
    weakerWhenAdded: (entry) => weakerAddition(entry, before),
  });
  return [...settings, ...hosts];
}

function weakerChoice(before: Choice, after: Choice): string[] {
  return STRICTNESS[after] < STRICTNESS[before] ? [`It will ${after} instead of ${before}.`] : [];
}

function weakerEntry(before: HostEntry, after: HostEntry | undefined, catalog: Catalog): string[] {
  if (before.action === 'allow') {
    const isWider = after?.action === 'allow' && weakerScope(after.scope, before.scope, catalog).length > 0;
    return isWider ? ['It will be allowed for more projects or people.'] : [];
  }
  if (!after) return [`It will no longer ${before.action}.`];
  return [...weakerChoice(before.action, after.action), ...weakerScope(before.scope, after.scope, catalog)];
}

function weakerAddition({ host, action }: HostEntry, { unlisted, hosts }: Network): string[] {
  if (action === 'allow') return ['Sessions will reach it without asking.'];
  const mayCover = (other: HostEntry): boolean => other.host === host || /[*/]/.test(other.host);
  const mayBeDenied = unlisted === 'deny' || hosts.some((other) => other.action === 'deny' && mayCover(other));
  return action === 'ask' && mayBeDenied ? ['It may ask where it used to deny.'] : [];
}
