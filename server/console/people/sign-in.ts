import { parse, serialize } from 'hono/utils/cookie';
import { Refusal } from '../../errors';
import { sha256, sign } from '../../secrets';
import { authorize } from '../access/authorize';
import type { App, Context } from '../app';
import { limitPasswordAttempts } from './password-attempts';
import type { SignInInput } from './schemas';

const KNOWN_BROWSER_SECONDS = 365 * 24 * 60 * 60;

/** Values for Set-Cookie. */
export type Cookies = string[];

export async function signIn(
  app: App,
  input: SignInInput,
  from: { address: string; cookie?: string },
): Promise<Cookies> {
  const mark = await knownBrowserMark(app, input.email);
  const shown = parse(from.cookie ?? '')[knownBrowserCookie(app)] ?? '';
  const guesser =
    mark && sha256(shown) === sha256(mark) ? { known: mark } : { email: input.email, address: from.address };
  const cookies = await limitPasswordAttempts(guesser, () => trySignIn(app, input));
  if (!cookies) throw new Refusal('signed_out', 'That e-mail address and password do not match.');
  return cookies;
}

/** Signs in someone who has just set this password, so no limit applies. */
export async function admit(app: App, input: SignInInput): Promise<Cookies> {
  const cookies = await trySignIn(app, input);
  if (!cookies) throw new Refusal('signed_out', 'Your password has just been changed again. Sign in.');
  return cookies;
}

export async function signOut({ app, actor }: Context, headers: Headers): Promise<Cookies> {
  authorize(actor, 'account.manage');
  const response = await app.auth.api.signOut({ headers, asResponse: true });
  app.browsers.disconnect(actor.id);
  return response.headers.getSetCookie();
}

async function trySignIn(app: App, { email, password }: SignInInput): Promise<Cookies | undefined> {
  const mark = await knownBrowserMark(app, email);
  const response = await app.auth.api.signInEmail({ body: { email, password }, asResponse: true });
  // Checking takes a while, and a password that was replaced meanwhile must not get in.
  if (!response.ok || !mark || mark !== (await knownBrowserMark(app, email))) return undefined;
  return [...response.headers.getSetCookie(), ...(await rememberBrowser(app, email))];
}

export async function rememberBrowser(app: App, email: string): Promise<Cookies> {
  const cookie = serialize(knownBrowserCookie(app), (await knownBrowserMark(app, email)) ?? '', {
    path: '/api/sign-in',
    maxAge: KNOWN_BROWSER_SECONDS,
    httpOnly: true,
    sameSite: 'Strict',
    secure: app.settings.url.startsWith('https:'),
  });
  return [cookie];
}

/** Shows that a browser has signed in with this person's present password. It opens nothing by itself. */
async function knownBrowserMark({ db, secret }: App, email: string): Promise<string | undefined> {
  const credential = await db.credential.findFirst({ where: { person: { email } } });
  return credential ? sign(secret, ['known browser', credential.password]) : undefined;
}

function knownBrowserCookie({ layout }: App): string {
  return `agent-guard-${layout.installId}.known`;
}
