import type { Decider } from '@/common/actions';

export const ROLES = ['owner', 'member'] as const;
export type Role = (typeof ROLES)[number];

export interface Actor {
  id: string;
  name: string;
  role: Role;
  /** A token may end up in an agent's hands, so it can read, launch and stop, and nothing else. */
  via: 'browser' | 'token';
}

/** What a permission is asked about: something in one person's session. */
export interface Subject {
  personId: string;
  decidedBy?: Decider | null;
}

type Test = (actor: Actor, subject?: Subject) => boolean;

const anyone: Test = () => true;
const owner: Test = (actor) => actor.role === 'owner';
const theirs: Test = (actor, subject) => actor.id === subject?.personId;
const ownerOrTheirs: Test = (actor, subject) => owner(actor) || theirs(actor, subject);
const decider: Test = (actor, subject) =>
  owner(actor) || subject?.decidedBy === 'members' || (subject?.decidedBy === 'person' && theirs(actor, subject));
const inBrowser =
  (test: Test): Test =>
  (actor, subject) =>
    actor.via === 'browser' && test(actor, subject);

const PERMISSIONS = {
  'account.manage': inBrowser(anyone),
  'people.manage': inBrowser(owner),
  'policy.readExamples': owner,
  'policy.save': inBrowser(owner),
  'projects.manage': inBrowser(owner),
  'sandbox.require': inBrowser(owner),
  'teamKeys.manage': inBrowser(owner),
  /** Budgets and prices. */
  'budgets.manage': inBrowser(owner),
  'agents.install': inBrowser(owner),
  /** Rule health, backtests and the audit log. */
  'insights.read': owner,
  'insights.change': inBrowser(owner),
  'sessions.readAll': owner,
  'sessions.launchDryRun': inBrowser(owner),
  'session.read': ownerOrTheirs,
  'session.stop': ownerOrTheirs,
  'session.type': inBrowser(ownerOrTheirs),
  'session.change': inBrowser(ownerOrTheirs),
  'inbox.acknowledge': inBrowser(ownerOrTheirs),
  'request.decide': inBrowser(decider),
  'webhook.manage': inBrowser(owner),
  'deny.allow': inBrowser(owner),
} satisfies Record<string, Test>;

export type Permission = keyof typeof PERMISSIONS;

/** The one answer to "may they?", for the API and the pages alike. */
export function can(actor: Actor, permission: Permission, subject?: Subject): boolean {
  return PERMISSIONS[permission](actor, subject);
}
