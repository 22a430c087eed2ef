import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Client, eventually, SessionHandle } from '../support/client';
import type { TestConsole } from '../support/console';

const RULES = [
  { id: 'ask-person', action: 'ask' },
  { id: 'ask-members', action: 'ask', decidedBy: 'members' },
  { id: 'ask-owners', action: 'ask', decidedBy: 'owners' },
  { id: 'deny-this', action: 'deny' },
].map((rule) => ({ ...rule, any: [rule.id], message: 'A test.', meta: { why: 'A test.' } }));

export type World = Awaited<ReturnType<typeof buildWorld>>;

/** A team whose member has a session, a checkpoint and an Inbox item, and ways to make more. */
export async function buildWorld(app: TestConsole) {
  const { owner } = app;
  const member = await app.addPerson('Max Member');
  const bystander = await app.addPerson('Bea Bystander');
  const tokenOf = async (person: Client) =>
    new Client(app.url, { authorization: `Bearer ${(await person.post('/api/tokens', { name: 'CI' })).token}` });
  const callers = {
    anonymous: new Client(app.url),
    member,
    'another member': await app.addPerson('Ann Other'),
    owner,
    "member's token": await tokenOf(member),
    "owner's token": await tokenOf(owner),
  };
  await owner.put('/api/guardrails', { ...(await owner.get('/api/guardrails')), rules: RULES });
  const projectId = await app.addProject();

  const launch = (prompt?: string) => member.launch({ projectId, prompt });
  const itemOf = ({ id }: SessionHandle, kind: string) =>
    eventually(`an Inbox item: ${kind}`, async () =>
      (await owner.inbox()).find((item) => item.sessionId === id && item.kind === kind),
    );

  const session = await launch('echo work > notes.txt\ngit clean -fd\necho more > later.txt\necho deny-this');
  const denied: any = await itemOf(session, 'block');
  const [saved] = await session.events('checkpoint_saved');

  // Stands in for a chat service and a git host.
  const outside = createServer((_, response) => response.end())
    .listen(0, '127.0.0.1')
    .unref();
  await once(outside, 'listening');

  return {
    app,
    callers,
    session,
    denied,
    checkpoint: saved!.checkpoint,
    outsideUrl: `http://127.0.0.1:${(outside.address() as AddressInfo).port}/outside`,
    /** What `:id` means after each of these words in a route, unless its row says otherwise. */
    ids: { sessions: session.id, projects: projectId, people: bystander.id, inbox: denied.id } as Record<
      string,
      string
    >,
    bystander,
    launch,
    /** The id of a new request, from a new session of the member's. */
    ask: async (command = 'echo ask-person') => (await itemOf(await launch(command), 'approval')).id,
    /** Waits until no session has anything more to report. */
    async settle() {
      for (const { id } of (await owner.get('/api/sessions?group=running')).items) {
        const each = new SessionHandle(owner, id);
        await eventually('a quiet session', async () => ['idle', 'needs_you'].includes((await each.view()).state));
      }
    },
  };
}
