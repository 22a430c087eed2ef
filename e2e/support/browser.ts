import { execFileSync } from 'node:child_process';
import type { Browser, BrowserContextOptions, LaunchOptions, Page } from '@playwright/test';
import type { Client } from './client';

/** The machine's own Chromium: `CHROMIUM`, or the one on the PATH. */
export const launchOptions: LaunchOptions = {
  executablePath:
    process.env.CHROMIUM ??
    execFileSync('sh', ['-c', 'command -v chromium || command -v chromium-browser || true']).toString().trim(),
  args: ['--disable-gpu', '--disable-quic'],
};

export const PHONE: BrowserContextOptions = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };

/** A page signed in as this person. Paths in `goto` are on their console. */
export async function pageOf(browser: Browser, person: Client, options: BrowserContextOptions = {}): Promise<Page> {
  const context = await browser.newContext({ baseURL: person.url, ...options });
  const cookies = person.headers.cookie?.split('; ') ?? [];
  await context.addCookies(
    cookies.map((cookie) => ({
      url: person.url,
      name: cookie.slice(0, cookie.indexOf('=')),
      value: cookie.slice(cookie.indexOf('=') + 1),
    })),
  );
  return context.newPage();
}
