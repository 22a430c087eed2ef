import { type BrowserContextOptions, test as base, type Page } from '@playwright/test';
import { pageOf } from './browser';
import type { Client } from './client';
import { type ConsoleOptions, TestConsole } from './console';
import { OfflineNetwork } from './offline-network';

export { expect } from '@playwright/test';

interface Fixtures {
  /** Set with `test.use`. */
  consoleOptions: ConsoleOptions;
  /** A fresh install for each test, with its owner signed up. */
  app: TestConsole;
  /** Opens a page as this person. A script error on it fails the test. */
  open(person: Client, path: string, options?: BrowserContextOptions): Promise<Page>;
}

export const test = base.extend<Fixtures>({
  consoleOptions: [{}, { option: true }],
  app: async ({ consoleOptions }, use, info) => {
    const app = await TestConsole.start(consoleOptions);
    await use(app);
    if (info.status !== info.expectedStatus) console.log(app.output.slice(-5000));
    await app.remove();
  },
  open: async ({ browser, app: _ }, use) => {
    const pages: Page[] = [];
    const errors: Error[] = [];
    await use(async (person, path, options) => {
      const page = await pageOf(browser, person, options);
      pages.push(page.on('pageerror', (error) => errors.push(error)));
      await page.goto(path);
      return page;
    });
    for (const page of pages) await page.context().close();
    if (errors[0]) throw errors[0];
  },
});

/** The same, with the install in a network that has no route out. */
export const offlineTest = test.extend<{ network: OfflineNetwork; consoleEnv: Record<string, string> }>({
  consoleEnv: [{}, { option: true }],
  network: async ({ consoleEnv: _ }, use) => {
    const network = await OfflineNetwork.start();
    await use(network);
    network.close();
  },
  consoleOptions: ({ network, consoleEnv }, use) => use({ network, env: consoleEnv }),
});
