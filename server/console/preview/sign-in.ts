// A preview cannot read the console's cookie. It sends a visitor to the console, which sends them back with a ticket.
// The ticket buys a cookie that opens this one preview, for as long as the console's sign-in lasts.
import { Hono } from 'hono';
import { parse, serialize } from 'hono/utils/cookie';
import { Refusal } from '../../errors';
import { newSecret, sha256, sign } from '../../secrets';
import { identify } from '../access/identify';
import type { App, Context } from '../app';
import { findSession } from '../sessions/find';
import type { Preview } from './addresses';
import { findPreview, previewAddress } from './find';

/** The one path of a preview that its server never sees. */
export const TICKET_PATH = '/.agent-guard/ticket/';
const TICKET_MS = 60_000;
/** Short, since a browser sends all of a host's cookies to each of its ports. Loading a page renews it. */
const COOKIE_SECONDS = 24 * 60 * 60;

const tickets = new Map<string, { signInId: string; to: URL }>();

export function signInAddress({ origin, consoleOrigin }: Preview, path: string): string {
  return `${consoleOrigin}/preview?to=${encodeURIComponent(origin + path)}`;
}

/** The console's part. */
export function previewSignIn(app: App): Hono {
  return new Hono().get('/preview', async (c) => {
    const caller = await identify(app, c.req.raw.headers);
    if (!caller?.signIn)
      return c.redirect(`/sign-in?next=${encodeURIComponent(`/preview${new URL(c.req.url).search}`)}`);
    const to = URL.parse(c.req.query('to') ?? '');
    const preview = await findPreview(app, previewAddress(app, to?.host));
    // At another port of the same name, some other program would get the ticket.
    const isOurPort = preview.sharesHost || to?.port === URL.parse(`${to?.protocol}//${c.req.header('host')}`)?.port;
    if (to?.origin !== preview.origin || !isOurPort)
      throw new Refusal('not_found', 'There is no preview at this address.');
    await findSession(caller, preview.sessionId, 'session.type');
    const ticket = newSecret();
    tickets.set(ticket, { signInId: caller.signIn.id, to });
    setTimeout(() => tickets.delete(ticket), TICKET_MS);
    return c.redirect(`${preview.origin}${TICKET_PATH}${ticket}`);
  });
}

/** Once only. Returns the headers that let the visitor in. */
export function redeemTicket(app: App, preview: Preview, ticket: string): Record<string, string> {
  const issued = tickets.get(ticket);
  tickets.delete(ticket);
  if (issued?.to.origin !== preview.origin) return { location: '/' };
  return { location: issued.to.href, 'set-cookie': visitorCookie(app, preview, issued.signInId) };
}

export function visitorCookie(app: App, preview: Preview, signInId: string): string {
  return serialize(cookieName(app, preview), cookieValue(app, preview, signInId), {
    path: '/',
    maxAge: COOKIE_SECONDS,
    httpOnly: true,
    sameSite: 'Lax',
    secure: preview.origin.startsWith('https:'),
  });
}

/** Read afresh for each request, so that access to a preview ends with access to the terminal. */
export async function identifyVisitor(
  app: App,
  preview: Preview,
  cookies = '',
): Promise<Required<Context> | undefined> {
  const value = parse(cookies)[cookieName(app, preview)] ?? '';
  const [id = ''] = value.split('.');
  if (sha256(value) !== sha256(cookieValue(app, preview, id))) return undefined;
  const signIn = await app.db.signIn.findUnique({
    where: { id, expiresAt: { gt: new Date() }, person: { removedAt: null } },
    select: { id: true, expiresAt: true, person: { select: { id: true, name: true, role: true } } },
  });
  if (!signIn) return undefined;
  const visitor = { app, signIn, actor: { ...signIn.person, via: 'browser' as const } };
  await findSession(visitor, preview.sessionId, 'session.type');
  return visitor;
}

function cookieName({ layout }: App, { origin }: Preview): string {
  return `agent-guard-${layout.installId}.preview${new URL(origin).port}`;
}

function cookieValue({ secret }: App, { sessionId, port }: Preview, signInId: string): string {
  return `${signInId}.${sign(secret, ['preview', sessionId, port, signInId])}`;
}
