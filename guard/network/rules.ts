import type { Action } from '@/common/actions';
import { CONNECT_TOOL, NETWORK_PACK, NETWORK_RULE_PREFIX } from '@/common/policy/names';
import type { ExpandedRule } from '../rules/schemas';
import { DEFAULT_NETWORK, type HostAction, type HostEntry, type Network } from './list';
import { REASONS, type Reason } from './reasons';

const WORDING: Record<Reason, ExpandedRule['meta']> = {
  forbidden: {
    title: 'Hosts that no session may reach',
    why: "The console and a cloud's metadata service would give a session powers that nobody granted it.",
  },
  denied: { title: 'Hosts that the list denies', why: 'Settings → Network denies it.' },
  private: {
    title: 'Private addresses and this machine',
    why: 'Services on a private network often trust whatever can reach them.',
  },
  listed: { title: 'Hosts that the list asks about', why: 'Settings → Network asks before a session reaches it.' },
  'git-ssh': { title: 'SSH to the git host', why: 'The gateway cannot read a push that goes over SSH.' },
  telemetry: { title: 'Telemetry', why: 'Tools work without it, so nobody is asked or told.' },
  unlisted: { title: 'Hosts that are not on the list', why: 'What is sent to another host cannot be taken back.' },
  fetch: { title: "Pages that the agent's fetch tool reads", why: 'The address of a page can carry data out.' },
  'set-up': { title: 'Hosts that the set-up command reaches', why: 'Install scripts can send data anywhere.' },
};

const MESSAGES: Partial<Record<Action, string>> = {
  block: 'No session may connect there, and nobody can approve it.',
  deny: 'Do not look for another way to reach it. Go on without it, and say that an owner can allow it in Settings → Network.',
  ask: 'Connecting to it needs approval.',
  monitor: 'The connection is allowed, and logged.',
};

const ORDER: HostAction[] = ['deny', 'ask', 'allow'];

export const networkRuleId = (reason: Reason): string => NETWORK_RULE_PREFIX + reason;

/** The list as rules. Give it only the entries whose scopes apply. */
export function networkRules({ unlisted, fetchTool, setUp, hosts }: Network): ExpandedRule[] {
  const logged = (action: HostAction): Action => (action === 'allow' ? 'monitor' : action);
  const actions: Record<Reason, Action> = {
    forbidden: 'block',
    denied: 'deny',
    private: 'ask',
    listed: 'ask',
    'git-ssh': 'ask',
    telemetry: 'deny',
    unlisted,
    fetch: logged(fetchTool),
    'set-up': logged(setUp),
  };
  const entries = inOrderOfPrecedence(hosts).map(({ scope, ...entry }) => entry);
  return REASONS.map((reason, index) => ({
    id: networkRuleId(reason),
    action: actions[reason],
    severity: REASONS.length - index,
    pack: NETWORK_PACK,
    tool: CONNECT_TOOL,
    check: 'network',
    options: { reason, ...(reason !== 'forbidden' && entries.length > 0 && { hosts: entries }) },
    ...(reason === 'private' && { decidedBy: 'owners' }),
    message: MESSAGES[actions[reason]],
    meta: WORDING[reason],
  }));
}

/** Among entries for the same host: one for some projects or people outranks one for all, then the strictest wins. */
export function inOrderOfPrecedence(entries: HostEntry[]): HostEntry[] {
  return entries.toSorted(
    (a, b) => Number(!a.scope?.only) - Number(!b.scope?.only) || ORDER.indexOf(a.action) - ORDER.indexOf(b.action),
  );
}

/** A snapshot that was frozen with no network rules gets the defaults. */
export function withNetworkRules(rules: ExpandedRule[]): ExpandedRule[] {
  const hasThem = rules.some(({ id }) => id === networkRuleId('forbidden'));
  return hasThem ? rules : [...rules, ...networkRules(DEFAULT_NETWORK)];
}
