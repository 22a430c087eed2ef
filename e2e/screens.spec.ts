import AxeBuilder from '@axe-core/playwright';
import type { Locator, Page } from '@playwright/test';
import { gatherTeam } from './screens/team';
import { memberStops, ownerStops, type Stop, visit, visitorStops } from './screens/tour';
import { PHONE } from './support/browser';
import { Client } from './support/client';
import { expect, test } from './support/test';

const DESKTOP = { viewport: { width: 1280, height: 800 } };
const MOST_TAB_PRESSES = 80;

/** What axe finds in either theme, and whatever scrolls sideways. */
async function faultsOf(page: Page): Promise<string[]> {
  // There are no frames, so axe needs no second page to gather its results in.
  const axe = () => new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
  const faults = [];
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    // The themes differ only in colour.
    const check = colorScheme === 'light' ? axe() : axe().withRules(['color-contrast', 'link-in-text-block']);
    for (const { id, nodes } of (await check.analyze()).violations)
      faults.push(...nodes.map(({ html }) => `${colorScheme}: ${id}: ${html.slice(0, 200)}`));
  }
  const tooWide = await page.evaluate(() =>
    [...document.querySelectorAll('html, [role=dialog], [role=dialog] .scroll-cue')]
      .filter((element) => element.scrollWidth > element.clientWidth)
      .map((element) => `<${element.localName}> scrolls sideways`),
  );
  return [...faults, ...tooWide];
}

async function tabTo(target: Locator) {
  await expect(target).toBeEnabled();
  for (let presses = 0; presses < MOST_TAB_PRESSES; presses++) {
    const key = await target.evaluate((element) => {
      const position = element.compareDocumentPosition(document.activeElement ?? document.body);
      return position !== 0 && (position & Node.DOCUMENT_POSITION_FOLLOWING ? 'Shift+Tab' : 'Tab');
    });
    if (!key) return;
    await target.page().keyboard.press(key);
  }
  throw new Error(`Tab never reaches ${target}`);
}

async function enter(target: Locator, text = '\n') {
  await tabTo(target);
  await target.page().keyboard.type(text);
}

test.use({ consoleOptions: { owner: false } });

test('every screen is accessible and fits a phone, and the main job needs no mouse', async ({ app, open }) => {
  test.setTimeout(900_000);
  const tour = (who: string, person: Client, stops: Stop[]) =>
    Promise.all(
      Object.entries({ desktop: DESKTOP, phone: PHONE }).map(async ([device, options]) => {
        // Without motion, contrast is not measured halfway through a fade.
        const page = await open(person, 'about:blank', { ...options, reducedMotion: 'reduce' });
        for (const stop of stops) {
          await visit(page, stop, async (name) => {
            expect.soft(await faultsOf(page), `${name} (${who}, ${device})`).toEqual([]);
          });
        }
        await page.close();
      }),
    );

  await tour('visitor', app.owner, [{ name: 'set-up', path: `/setup?token=${app.setupToken}`, shows: 'Password' }]);
  await tour('owner', await app.signUpOwner(), [{ name: 'first steps', path: '/sessions', shows: 'Get started' }]);
  const team = await gatherTeam(app);
  await tour('visitor', new Client(app.url), visitorStops(team));
  await tour('member', team.mia, memberStops(team));
  await tour('owner', team.owner, ownerStops(team));

  const page = await open(team.owner, '/sessions', DESKTOP);
  const dialog = page.getByRole('dialog');
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  const link = (name: string) => page.getByRole('navigation').getByRole('link', { name });

  await test.step('save a rule', async () => {
    await enter(link('Guardrails'));
    await enter(button('Add rule'));
    await enter(dialog.getByLabel('Name'), 'No releases');
    await enter(dialog.getByLabel('Why it exists'), 'CI makes them.');
    await enter(dialog.getByLabel('Pattern 1', { exact: true }), 'touch release');
    await tabTo(dialog.getByRole('radio', { name: 'Monitor' }));
    const block = dialog.getByRole('radio', { name: 'Block' });
    await expect(async () => {
      await page.keyboard.press('ArrowDown', { delay: 100 });
      expect(await block.isChecked()).toBe(true);
    }).toPass({ intervals: [0], timeout: 20_000 });
    await enter(dialog.getByLabel('Message to the agent'), 'Push a tag instead.');
    await enter(button('Add to draft'));
    await expect(button('Add rule')).toBeFocused();
    await expect(button('Save')).toBeVisible();
    await page.keyboard.press('Control+s');
    await enter(button('Save changes'));
    await expect(dialog).toHaveCount(0);
  });

  await test.step('start a session, and break the rule in its terminal', async () => {
    await enter(link('Sessions'));
    await enter(button('New session'));
    await enter(button('Start session'));
    await expect(page.locator('.xterm-rows')).toContainText('$');
    await enter(page.locator('.xterm textarea'), 'touch release\n');
    await expect(page.getByTestId('doing-now')).toHaveText(/^Blocked .*touch release/);
    await page.keyboard.press('Shift+Escape');
  });

  await test.step('acknowledge the block, and approve a request', async () => {
    await enter(link('Inbox'));
    const card = page.getByRole('article').filter({ hasText: 'touch release' });
    await enter(card.getByRole('button', { name: 'Acknowledge' }));
    await expect(card).toHaveCount(0);
    await enter(button('Approve once'));
    await team.asking.waitForScreen('Nothing to migrate');
  });
});
