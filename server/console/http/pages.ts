import { hash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { Hono } from 'hono';
import { getMimeType } from 'hono/utils/mime';
import { identify } from '../access/identify';
import type { App } from '../app';

const PUBLIC_PAGES = ['/setup', '/sign-in', '/invite', '/reset-password'];

interface Asset {
  body: Uint8Array<ArrayBuffer>;
  gzipped: Uint8Array<ArrayBuffer>;
  headers: Record<string, string>;
}

/** Serves Next's export. The files hold no data, but a signed-out visitor is still sent to sign in. */
export function pages(app: App, folder: string): Hono {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const files = new Set(entries.map((entry) => `/${path.relative(folder, path.join(entry.parentPath, entry.name))}`));
  const assets = new Map<string, Asset>();

  return new Hono().get('*', async (c) => {
    // One exported page, `_`, serves every session.
    const route = c.req.path.replace(/^\/sessions\/(?!__next)[\w-]+/, '/sessions/_');
    const file = [route, `${route}.html`].find((candidate) => files.has(candidate)) ?? '/404.html';
    if (file.endsWith('.html') && !PUBLIC_PAGES.includes(route)) {
      if (!(await identify(app, c.req.raw.headers))) {
        return c.redirect(
          route === '/' ? '/sign-in' : `/sign-in?next=${encodeURIComponent(c.req.path + new URL(c.req.url).search)}`,
        );
      }
      if (route === '/') return c.redirect('/sessions');
      if (route === '/settings') return c.redirect('/settings/guardrails');
    }
    const asset = assets.get(file) ?? loadAsset(folder, file);
    assets.set(file, asset);
    const status = file === '/404.html' ? 404 : 200;
    return c.req.header('accept-encoding')?.includes('gzip')
      ? c.body(asset.gzipped, status, { ...asset.headers, 'content-encoding': 'gzip' })
      : c.body(asset.body, status, asset.headers);
  });
}

function loadAsset(folder: string, file: string): Asset {
  const body = readFileSync(path.join(folder, file));
  return {
    body,
    gzipped: gzipSync(body),
    headers: {
      'content-type': getMimeType(file) ?? 'application/octet-stream',
      'cache-control': file.startsWith('/_next/static/') ? 'public, max-age=31536000, immutable' : 'no-cache',
      vary: 'accept-encoding',
      ...(file.endsWith('.html') && { 'content-security-policy': securityPolicy(body.toString()) }),
    },
  };
}

/** Allows exactly the inline scripts that the build wrote. xterm.js and the component kit set inline styles. */
function securityPolicy(html: string): string {
  const scripts = [...html.matchAll(/<script(?: id="\w+")?>(.*?)<\/script>/gs)].map(
    ([, script = '']) => `'sha256-${hash('sha256', script, 'base64')}'`,
  );
  return [
    "default-src 'self'",
    `script-src 'self' ${scripts.join(' ')}`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}
