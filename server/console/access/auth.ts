import { prismaAdapter } from 'better-auth/adapters/prisma';
import { betterAuth } from 'better-auth/minimal';
import type { Db } from '../database/client';

const SIGN_IN_SECONDS = 30 * 24 * 60 * 60;

export interface AuthOptions {
  db: Db;
  url: string;
  secret: string;
  installId: string;
}

/** None of better-auth's own routes is mounted: ours call the few that we need. */
export function createAuth({ db, url, secret, installId }: AuthOptions) {
  return betterAuth({
    baseURL: url,
    secret,
    database: prismaAdapter(db, { provider: 'sqlite' }),
    emailAndPassword: { enabled: true, disableSignUp: true },
    user: { modelName: 'person' },
    account: { modelName: 'credential' },
    session: { modelName: 'signIn', expiresIn: SIGN_IN_SECONDS, disableSessionRefresh: true },
    // Cookies ignore ports, so two installs on one machine need different names.
    advanced: { cookiePrefix: `agent-guard-${installId}`, useSecureCookies: url.startsWith('https:') },
    telemetry: { enabled: false },
    logger: { disabled: true },
  });
}

export type Auth = ReturnType<typeof createAuth>;
