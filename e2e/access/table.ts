// Who may reach what. access.spec.ts fails when a route, socket or page has no row here.
import { randomUUID } from 'node:crypto';
import type { World } from './world';

export type Caller = keyof World['callers'];

/** The session and Inbox items in the world are the member's. */
const ITS_PEOPLE: Caller[] = ['member', 'owner'];
const ITS_READERS: Caller[] = [...ITS_PEOPLE, "member's token", "owner's token"];
const OWNER: Caller[] = ['owner'];
const OWNER_OR_TOKEN: Caller[] = ['owner', "owner's token"];
const BROWSERS: Caller[] = [...ITS_PEOPLE, 'another member'];
const SIGNED_IN: Caller[] = [...ITS_READERS, 'another member'];
export const CALLERS: Caller[] = ['anonymous', ...SIGNED_IN];

export interface Row {
  /** Everyone else must be refused. */
  who: Caller[];
  /** A good body. Each of its fields is also sent with a bad value. */
  body?: object | ((world: World) => Promise<object> | object);
  /** A good query string. Likewise. */
  query?: string;
  /** Runs before each request, so it can make what the request uses up. */
  params?: (world: World) => Promise<Record<string, string>> | Record<string, string>;
  /** What those callers get, if it is not 200. */
  status?: number;
  after?: (world: World, caller: Caller) => Promise<unknown>;
}

const password = 'correct horse battery';
const newcomer = () => ({ name: 'New Person', email: `${randomUUID()}@example.com` });
const invite = ({ app }: World) => app.owner.post('/api/invites', { role: 'member' });
const resetLink = async ({ app, bystander }: World) => ({
  token: (await app.owner.post(`/api/people/${bystander.id}/reset-link`)).token,
});
const current =
  (part: string) =>
  async ({ app }: World) => {
    const { saved: _, ...content } = await app.owner.get(`/api/${part}`);
    return content;
  };
const newSession = async ({ launch }: World) => ({ id: (await launch()).id });
const atCheckpoint = ({ checkpoint }: World) => ({ checkpoint });
const named = (name: string) => () => ({ name });
const signInAgain = ({ callers }: World, caller: Caller) => {
  const client = callers[caller];
  return client.post('/api/sign-in', { email: client.email, password });
};
const backtest = ({ app }: World) => app.owner.post('/api/backtests');
const deniedCall = ({ denied }: World) => ({ sessionId: denied.sessionId, callId: denied.callId });
const deniedHit = (world: World) => ({ ...deniedCall(world), ruleId: 'deny-this' });
const value = { value: 'a stored value' };

export const ROUTES: Record<string, Row> = {
  'GET /health': { who: CALLERS },
  'GET /status': { who: SIGNED_IN },

  // The set-up link has been used, so everyone gets as far as being told so.
  'GET /setup': { who: CALLERS },
  'POST /setup/check': { who: CALLERS, body: { token: 'used' }, status: 403 },
  'POST /setup': { who: CALLERS, body: { token: 'used', ...newcomer(), password }, status: 403 },
  'POST /invites/check': { who: CALLERS, body: async (world) => ({ token: (await invite(world)).token }) },
  'POST /invites/accept': {
    who: CALLERS,
    body: async (world) => ({ token: (await invite(world)).token, ...newcomer(), password }),
  },
  'POST /reset-password/check': { who: CALLERS, body: resetLink },
  'POST /reset-password': { who: CALLERS, body: async (world) => ({ ...(await resetLink(world)), password }) },
  'POST /sign-in': { who: CALLERS, body: ({ bystander }) => ({ email: bystander.email, password }) },
  'POST /sign-out': { who: BROWSERS, after: signInAgain },

  'GET /me': { who: SIGNED_IN },
  'PUT /me': { who: BROWSERS, body: newcomer },
  'PUT /me/password': { who: BROWSERS, body: { current: password, password } },
  'GET /tokens': { who: BROWSERS },
  'POST /tokens': { who: BROWSERS, body: { name: 'Script' } },
  'DELETE /tokens/:id': {
    who: ['member'],
    params: ({ callers }) => callers.member.post('/api/tokens', { name: 'Old' }),
  },
  'GET /people': { who: SIGNED_IN },
  'PUT /people/:id/role': { who: OWNER, body: { role: 'owner' } },
  'POST /people/:id/reset-link': { who: OWNER },
  'DELETE /people/:id': { who: OWNER },
  'GET /invites': { who: OWNER },
  'POST /invites': { who: OWNER, body: { role: 'member', note: 'For Ada' } },
  'DELETE /invites/:id': { who: OWNER, params: invite },

  'GET /account/variables': { who: SIGNED_IN },
  'PUT /account/variables/:name': { who: BROWSERS, params: named('MY_KEY'), body: value },
  'PATCH /account/variables/:name': { who: BROWSERS, params: named('MY_KEY'), body: { secret: true } },
  'DELETE /account/variables/:name': { who: BROWSERS, params: named('MY_KEY') },
  'GET /account/git': { who: SIGNED_IN },
  'PUT /account/git/author': { who: BROWSERS, body: newcomer },
  'POST /account/git/tokens': { who: BROWSERS, body: { server: 'git.example', token: 'a-git-token' } },
  'DELETE /account/git/tokens/:origin': { who: BROWSERS, params: () => ({ origin: 'https://git.example' }) },
  'GET /account/agents': { who: SIGNED_IN },
  // No CLI is installed.
  'POST /account/agents/terminal': { who: BROWSERS, body: { agent: 'claude' }, status: 400 },
  'POST /account/shell': { who: BROWSERS },

  'GET /sandbox': { who: SIGNED_IN },
  'PUT /sandbox': { who: OWNER, body: { required: false } },

  'GET /agents': { who: SIGNED_IN },
  // An unknown agent, so that nothing is downloaded.
  'POST /agents/:id/install': {
    who: OWNER,
    params: () => ({ id: 'unknown' }),
    body: { version: 'tested' },
    status: 404,
  },

  'GET /guardrails': { who: SIGNED_IN, query: 'revision=1' },
  'PUT /guardrails': { who: OWNER, body: current('guardrails') },
  'POST /guardrails/check': { who: OWNER, body: {} },
  'POST /guardrails/import': { who: OWNER, body: { text: '{"rules": []}' } },
  'GET /tool-approvals': { who: SIGNED_IN, query: 'revision=1' },
  'PUT /tool-approvals': { who: OWNER, body: current('tool-approvals') },
  'POST /tool-approvals/check': { who: OWNER, body: {} },
  'GET /network': { who: SIGNED_IN, query: 'revision=1' },
  'PUT /network': { who: OWNER, body: current('network') },
  'POST /network/check': { who: OWNER, body: {} },
  'POST /network/seen': { who: OWNER_OR_TOKEN, body: {} },
  'GET /policy/revisions': { who: SIGNED_IN, query: 'limit=5&part=guardrails' },
  'GET /policy/catalog': { who: SIGNED_IN },
  'POST /policy/try': { who: SIGNED_IN, body: { call: { tool: 'Bash', input: { command: 'ls' } } } },

  'GET /projects': { who: SIGNED_IN },
  'POST /projects': { who: OWNER, body: { name: 'another', repository: null } },
  'POST /projects/access': { who: OWNER, body: ({ outsideUrl }) => ({ repository: outsideUrl }) },
  'DELETE /projects/:id': { who: OWNER, params: async ({ app }) => ({ id: await app.addProject('unused') }) },
  'GET /projects/:id/access': { who: SIGNED_IN },
  'GET /projects/:id/set-up': { who: OWNER },
  'PUT /projects/:id/leave-out': { who: OWNER, body: { folders: ['tmp'] } },
  'PUT /projects/:id/services': { who: OWNER, body: { ports: [5432] } },
  'PUT /projects/:id/set-up': { who: OWNER, body: { command: 'true' } },
  'PUT /projects/:id/limits': { who: OWNER, body: { memoryMb: 4096 } },
  'PUT /projects/:id/variables/:name': { who: OWNER, params: named('OUR_KEY'), body: value },
  'PATCH /projects/:id/variables/:name': { who: OWNER, params: named('OUR_KEY'), body: { secret: true } },
  'DELETE /projects/:id/variables/:name': { who: OWNER, params: named('OUR_KEY') },
  'PUT /projects/:id/files/:name': { who: OWNER, params: named('.env'), body: value },
  'PATCH /projects/:id/files/:name': { who: OWNER, params: named('.env'), body: { secret: true } },
  'DELETE /projects/:id/files/:name': { who: OWNER, params: named('.env') },

  'GET /sessions': { who: SIGNED_IN, query: 'limit=5&group=running' },
  'POST /sessions': {
    who: SIGNED_IN,
    body: ({ ids }) => ({ projectId: ids.projects, agent: 'shell', prompt: 'true' }),
  },
  'GET /sessions/:id': { who: ITS_READERS },
  'GET /sessions/:id/events': { who: ITS_READERS, query: 'limit=5' },
  'GET /sessions/:id/hosts': { who: ITS_READERS, query: 'limit=5' },
  'GET /sessions/:id/guardrails': { who: ITS_READERS },
  'GET /sessions/:id/screen': { who: ITS_READERS },
  'GET /sessions/:id/ports': { who: ITS_READERS },
  'POST /sessions/:id/shell': { who: ITS_PEOPLE, params: newSession },
  'POST /sessions/:id/stop': { who: ITS_READERS, params: newSession },
  'POST /sessions/:id/resume': { who: ITS_PEOPLE, params: newSession, body: { prompt: 'true' } },
  'DELETE /sessions/:id': { who: ITS_PEOPLE, params: newSession, query: 'force=true' },
  'GET /sessions/:id/changes': { who: ITS_READERS },
  'GET /sessions/:id/patch': { who: ITS_READERS },
  'GET /sessions/:id/unsaved': { who: ITS_READERS },
  // The project has no remote.
  'POST /sessions/:id/push': { who: ITS_PEOPLE, body: { message: 'Work' }, status: 409 },
  'GET /sessions/:id/checkpoints': { who: ITS_READERS, query: 'limit=5' },
  'GET /sessions/:id/checkpoints/:checkpoint': { who: ITS_READERS, params: atCheckpoint },
  'POST /sessions/:id/checkpoints/:checkpoint/restore': {
    who: ITS_PEOPLE,
    params: atCheckpoint,
    body: { paths: ['notes.txt'] },
  },

  'GET /inbox': { who: SIGNED_IN, query: 'limit=5&view=done' },
  'GET /inbox/count': { who: SIGNED_IN },
  'GET /inbox/notices': { who: SIGNED_IN },
  'GET /inbox/:id': { who: ITS_READERS },
  'POST /inbox/:id/decision': {
    who: ITS_PEOPLE,
    params: async ({ ask }) => ({ id: await ask() }),
    body: { decision: 'approve', note: 'Go on', remember: false },
  },
  'POST /inbox/:id/allow': { who: OWNER, body: ({ denied }) => ({ fingerprint: denied.fingerprint }) },
  'POST /inbox/:id/acknowledge': { who: ITS_PEOPLE },
  'POST /inbox/acknowledge': { who: BROWSERS },
  'GET /team/variables': { who: OWNER },
  'PUT /team/variables/:name': { who: OWNER, params: named('CODEX_API_KEY'), body: { value: 'a-team-key' } },
  'DELETE /team/variables/:name': { who: OWNER, params: named('CODEX_API_KEY') },
  'GET /usage': { who: SIGNED_IN, query: 'from=2027-01-01&to=2027-01-31T12:00:00Z' },
  'GET /usage/report': { who: SIGNED_IN, query: 'from=2027-01-01&to=2027-01-31' },
  'GET /usage/export': { who: SIGNED_IN, query: 'from=2027-01-01&to=2027-01-31' },
  'GET /prices': { who: SIGNED_IN },
  'PUT /prices': { who: OWNER, body: { model: 'ours', input: 1, output: 2 } },
  'DELETE /prices': { who: OWNER, query: 'model=ours' },
  'GET /budgets': { who: SIGNED_IN },
  'PUT /budgets': { who: OWNER, body: { scope: 'team', usd: 100 } },
  'GET /webhook': { who: OWNER },
  'PUT /webhook': { who: OWNER, body: ({ outsideUrl }) => ({ url: outsideUrl }) },
  'POST /webhook/test': { who: OWNER },
  'DELETE /webhook': { who: OWNER },

  'GET /rule-health': { who: OWNER_OR_TOKEN, query: 'days=7' },
  'GET /suggestions': { who: OWNER_OR_TOKEN },
  'PUT /suggestions/dismissal': { who: OWNER, body: { ruleId: 'suggested', dismissed: true } },
  'POST /backtests': { who: OWNER_OR_TOKEN, body: { all: true } },
  'GET /backtests/:id': { who: OWNER_OR_TOKEN, params: backtest },
  'POST /backtests/:id/cancel': { who: OWNER_OR_TOKEN, params: backtest },
  'GET /history': { who: OWNER_OR_TOKEN },
  'POST /history': { who: OWNER, query: 'name=empty.jsonl' },
  'DELETE /history': { who: OWNER },
  'POST /mistakes/exception': { who: OWNER, body: deniedHit },
  'POST /mistakes/rule': { who: OWNER, body: deniedCall },
  'POST /mistakes/dispute': { who: ITS_PEOPLE, body: deniedHit },
  'GET /audit': { who: OWNER_OR_TOKEN, query: 'limit=5&from=2020-01-01' },
  'GET /audit/head': { who: OWNER_OR_TOKEN },
  'GET /audit/verify': { who: OWNER_OR_TOKEN },
  'GET /audit/export': { who: OWNER_OR_TOKEN, query: 'action=person.' },
};

export const SOCKETS: Record<string, Caller[]> = {
  '/api/live': SIGNED_IN,
  '/api/sessions/:id/terminal': ITS_PEOPLE,
  '/api/sessions/:id/shell': ITS_PEOPLE,
};

/** Pages hold no data of their own, so the only question is who is sent to sign in. */
export const PAGES: Record<string, Caller[]> = {
  '/setup': CALLERS,
  '/sign-in': CALLERS,
  '/invite': CALLERS,
  '/reset-password': CALLERS,
  '/': SIGNED_IN,
  '/inbox': SIGNED_IN,
  '/sessions': SIGNED_IN,
  '/sessions/[id]': SIGNED_IN,
  '/projects': SIGNED_IN,
  '/rule-health': SIGNED_IN,
  '/audit': SIGNED_IN,
  '/settings/guardrails': SIGNED_IN,
  '/settings/tool-approvals': SIGNED_IN,
  '/settings/network': SIGNED_IN,
  '/usage': SIGNED_IN,
  '/settings/people': SIGNED_IN,
  '/settings/sandbox': SIGNED_IN,
  '/settings/model-keys': SIGNED_IN,
  '/settings/agents': SIGNED_IN,
  '/settings/account': SIGNED_IN,
};
