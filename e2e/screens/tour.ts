// Every page and main dialog, and how to get there.
import type { Page } from '@playwright/test';
import type { Team } from './team';

type Step = (page: Page) => Promise<unknown>;

/** A page, and the further views on it. Each view starts where the last one left off, with its dialogs closed. */
export interface Stop {
  name: string;
  path: string;
  /** Text that is there once the page has its data. */
  shows: string;
  views?: Record<string, Step[]>;
}

const click =
  (name: string | RegExp, role: 'button' | 'tab' | 'link' | 'menuitem' = 'button'): Step =>
  (page) =>
    page.getByRole(role, { name }).first().click();
const see =
  (text: string): Step =>
  (page) =>
    page.getByText(text).filter({ visible: true }).first().waitFor();
const seeChart: Step = (page) => page.getByRole('application').waitFor();
const openPhoneMenu: Step = async (page) => {
  const more = page.getByRole('button', { name: 'More', exact: true });
  if (await more.isVisible()) await more.click();
};
const fill =
  (label: string, text: string): Step =>
  (page) =>
    page.getByLabel(label).fill(text);
const chooseRulesFile: Step = (page) => {
  const rule = { id: 'no-sleep', action: 'nudge', any: ['^sleep'], message: 'Poll.', meta: { why: 'It is slow.' } };
  const buffer = Buffer.from(JSON.stringify({ rules: [rule] }));
  return page.locator('input[type=file]').setInputFiles({ name: 'rules.json', mimeType: 'application/json', buffer });
};

export function visitorStops({ inviteToken, resetToken }: Team): Stop[] {
  return [
    { name: 'sign-in', path: '/sign-in', shows: 'Password' },
    { name: 'invite', path: `/invite?token=${inviteToken}`, shows: 'Create account' },
    { name: 'dead link', path: '/invite?token=used', shows: 'This link does not work' },
    { name: 'reset password', path: `/reset-password?token=${resetToken}`, shows: 'New password' },
  ];
}

/** What a member sees otherwise than an owner does, and their own things. */
export function memberStops({ asking }: Team): Stop[] {
  return [
    { name: 'sessions', path: '/sessions', shows: 'Add gift cards', views: { menu: [openPhoneMenu] } },
    { name: 'inbox', path: '/inbox', shows: 'Approve once', views: { dispute: [click('This was wrong')] } },
    { name: 'request', path: `/sessions/${asking.id}`, shows: 'Approve once', views: { reject: [click('Reject')] } },
    {
      name: 'guardrails',
      path: '/settings/guardrails',
      shows: 'Wiping a disk',
      views: { rule: [click('Wiping a disk')] },
    },
    { name: 'tool approvals', path: '/settings/tool-approvals', shows: 'Migrations' },
    { name: 'network', path: '/settings/network', shows: 'Public hosts' },
    {
      name: 'account',
      path: '/settings/account',
      shows: 'Nightly CI',
      views: { key: [click('Store a key')], 'git token': [click('Add git token')], token: [click('New token')] },
    },
    { name: 'not found', path: '/nowhere', shows: 'Page not found' },
  ];
}

export function ownerStops({ blocked, ended }: Team): Stop[] {
  return [
    {
      name: 'sessions',
      path: '/sessions',
      shows: 'Tidy the changelog',
      views: { new: [click('New session'), see('Base branch')] },
    },
    {
      name: 'inbox',
      path: '/inbox',
      shows: 'Approve once',
      views: { exception: [click('This was wrong'), see('Add to draft')], notifications: [click('Notifications')] },
    },
    {
      name: 'session',
      path: `/sessions/${blocked.id}`,
      shows: 'recursive-delete',
      views: {
        activity: [click('Activity', 'tab'), click(/^Blocked/), click(/^Nudged.*git /), see('Restore file')],
        changes: [click('Changes', 'tab'), see('Download patch')],
        guardrails: [click('Guardrails', 'tab'), see('Wiping a disk')],
      },
    },
    {
      name: 'ended session',
      path: `/sessions/${ended.id}`,
      shows: 'Resume',
      views: { resume: [click('Resume')], delete: [click('Delete session'), see('Delete and lose this work')] },
    },
    {
      name: 'projects',
      path: '/projects',
      shows: 'billing-api',
      views: { add: [click('Add project')], 'set-up': [click('Set up storefront', 'link'), see('PAYMENTS_KEY')] },
    },
    {
      name: 'rule health',
      path: '/rule-health',
      shows: 'Publish from CI',
      views: {
        rule: [click('Publish from CI'), seeChart],
        import: [click('Import history')],
        suggestions: [click('Suggestions', 'tab'), see('git status --brief')],
        library: [click('Library size', 'tab'), seeChart],
      },
    },
    { name: 'audit', path: '/audit', shows: 'Mia Chen' },
    {
      name: 'guardrails',
      path: '/settings/guardrails',
      shows: 'Wiping a disk',
      views: {
        test: [fill('Call to test', 'cd lib && npm publish'), see('Releases are published by CI')],
        'new rule': [click('Add rule')],
        rule: [click(/^Publish from CI/)],
        history: [click('History'), see('As installed')],
        revision: [click('History'), click('Revision 1'), see('Renames break')],
        import: [click('Import and export'), click('Import', 'menuitem'), chooseRulesFile, see('no-sleep')],
        review: [
          (page) => page.getByRole('switch', { name: 'Publish from CI' }).click(),
          click(/^Save/),
          see('History cannot tell'),
        ],
      },
    },
    {
      name: 'tool approvals',
      path: '/settings/tool-approvals',
      shows: 'Migrations',
      views: { add: [click('Add tool')] },
    },
    {
      name: 'people',
      path: '/settings/people',
      shows: 'Priya',
      views: { menu: [click('Manage Mia Chen')], invite: [click(/^Invite/)] },
    },
    { name: 'network', path: '/settings/network', shows: 'Public hosts', views: { host: [click('Add host')] } },
    { name: 'sandbox', path: '/settings/sandbox', shows: 'Require the sandbox' },
    { name: 'model-keys', path: '/settings/model-keys', shows: 'For everyone', views: { add: [click('Add key')] } },
    { name: 'agents', path: '/settings/agents', shows: 'Gemini CLI' },
  ];
}

/** Calls `look` at the stop's page, and then at each of its views. */
export async function visit(page: Page, stop: Stop, look: (name: string) => Promise<void>): Promise<void> {
  await page.goto(stop.path);
  for (const [view, steps] of Object.entries({ '': [see(stop.shows)], ...stop.views })) {
    for (const step of steps) await step(page);
    await page.getByRole('status', { name: 'Loading' }).first().waitFor({ state: 'detached' });
    await look(view ? `${stop.name}, ${view}` : stop.name);
    const overlays = page.locator('[role=dialog], [role=menu]');
    for (let open = await overlays.count(); open > 0; open--) {
      await page.keyboard.press('Escape');
      const discard = page.getByRole('dialog', { name: 'Discard what you entered?' });
      if (await discard.isVisible()) await discard.getByRole('button', { name: 'Discard' }).click();
      await overlays.nth(open - 1).waitFor({ state: 'detached' });
    }
  }
}
