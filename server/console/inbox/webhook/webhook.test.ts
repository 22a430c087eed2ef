import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { formatFor } from './formats';
import { announcement } from './message';
import { post, withApiVersion } from './post';

const item = { id: '1', kind: 'approval', personName: '@everyone [a](b) `x`', projectName: null, session: {} };
const bodyFor = (url: string, items: any[] = [item]): any =>
  announcement(items, items.length, 'https://ag.test')(formatFor(url));
const DISCORD = 'https://discord.com/api/webhooks/123/token';

test('Discord gets content that pings nobody and fits its limit', () => {
  expect(bodyFor(`${DISCORD}?thread_id=4`)).toEqual({
    content: "[Approval needed](<https://ag.test/inbox?item=1>) in a session of `@everyone [a](b) 'x'`",
    allowed_mentions: { parse: [] },
  });
  const { content } = bodyFor(DISCORD, Array(10).fill({ ...item, personName: 'n'.repeat(200) }));
  expect(content.length).toBeLessThanOrEqual(2000);
  expect(content).toContain(`And ${10 - content.match(/Approval needed/g).length} more`);
  expect(withApiVersion(DISCORD)).toBe('https://discord.com/api/v10/webhooks/123/token');
});

test.each([
  'https://prod-1.westus.logic.azure.com/workflows/ab/triggers/manual/paths/invoke?sig=s',
  'https://a.environment.api.powerplatform.com/powerautomate/automations/direct/workflows/ab/triggers/manual/paths/invoke',
  'https://team.webhook.office.com/webhookb2/a@b/IncomingWebhook/c/d',
])('Teams gets an Adaptive Card at %s', (url) => {
  const inlines = [
    { selectAction: { url: 'https://ag.test/inbox?item=1' } },
    {},
    { type: 'TextRun', text: item.personName },
  ];
  expect(bodyFor(url)).toMatchObject({
    type: 'message',
    attachments: [
      {
        contentType: 'application/vnd.microsoft.card.adaptive',
        content: { type: 'AdaptiveCard', body: [{ inlines }] },
      },
    ],
  });
});

test.each([`${DISCORD}/slack`, 'https://hooks.slack.com/workflows/T/A/1/x', 'https://chat.test/hooks/x'])(
  '%s gets Slack’s body',
  (url) => expect(Object.keys(bodyFor(url))).toEqual(['text', 'unfurl_links']),
);

test('a reply says whether it failed, and how long to wait', async () => {
  let reply = { status: 204, wait: '', text: '' };
  const server = createServer((_, response) =>
    response.writeHead(reply.status, { 'retry-after': reply.wait }).end(reply.text),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const after = async (status: number, wait: string, text = '') => {
    reply = { status, wait, text };
    const { error, retryAt } = await post(`http://127.0.0.1:${(server.address() as AddressInfo).port}`, {});
    return [error?.match(/\d+/)?.[0], retryAt && Math.round((retryAt.getTime() - Date.now()) / 60_000)];
  };
  expect(await after(204, '')).toEqual([undefined, undefined]);
  expect(await after(429, '120')).toEqual(['429', 2]);
  expect(await after(503, new Date(Date.now() + 300_000).toUTCString())).toEqual(['503', 5]);
  expect(await after(429, '9'.repeat(30))).toEqual(['429', 60]);
  expect(await after(429, 'soon')).toEqual(['429', undefined]);
  expect(await after(200, '', 'Microsoft Teams endpoint returned HTTP error 429')).toEqual(['429', undefined]);
});
