import { hintsAtSecret } from '@/guard/secrets/names';
import type { App } from '../app';
import { openValues, type Stored } from './vault';

/** Masking these would hide words that someone who approves a command must see. */
const COMMON_SETTING =
  /^(production|development|staging|testing|localhost|127\.0\.0\.1|0\.0\.0\.0|(en|dis)abled|verbose)$/i;
/** A word, a number or a server's bare address. In a file it is a setting, unless its name says otherwise. */
const PLAIN = /^([a-z]{1,15}|[\d.]{1,15}|\w+:\/\/[\w.:-]+\/?)$/i;
/** In a variable it is a setting only under such a name. */
const SETTING_NAME = /(USER|USERNAME|HOST|PORT|DATABASE|_ENV|_MODE|_LEVEL)$/;
const PLACEHOLDER = /^\$\{\w+\}$/;
const ASSIGNMENT = /^(?:export +)?["']?([\w./:@-]{1,200}?)["']? *(?:=|: |:(?=")) *(?:"([^"]*)"|'([^']*)'|["']?(.*))/;
/** A line of a private key, or a file that is only a token. */
const BARE_SECRET = /^(?![A-Z_\d]+=$)[^\s#]{16,}$/;
const URL_PASSWORD = /:\/\/[^\s:/]*:([^\s@/]+)@/;

/** The texts to mask for these stored values. A file is masked by its values, since it is seldom printed whole. */
export function secretsIn(...owners: Stored[]): string[] {
  const secrets = owners
    .flatMap(({ variable, git_token, file }) => [
      ...Object.entries(variable)
        .filter(([name, value]) => !(SETTING_NAME.test(name) && PLAIN.test(value)))
        .flatMap(([, value]) => [value, ...(value.includes('\n') ? valuesIn(value) : [])]),
      ...Object.values(git_token),
      ...Object.values(file).flatMap(valuesIn),
    ])
    .flatMap((secret) => [secret, ...(secret.match(URL_PASSWORD)?.slice(1) ?? [])])
    .filter((secret) => !COMMON_SETTING.test(secret) && !PLACEHOLDER.test(secret));
  // A value also turns up inside JSON, and as part of an address.
  const spellings = (secret: string): string[] => [
    secret,
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(secret),
  ];
  return [...new Set(secrets.flatMap(spellings))];
}

function valuesIn(text: string): string[] {
  // JSON may hold all its values on one line.
  return text.split(/\n|[{,] *(?="[\w-]{1,100}" *:)/).flatMap((untrimmed) => {
    const line = untrimmed.trim();
    const [, name = '', doubleQuoted, singleQuoted, bare] = ASSIGNMENT.exec(line) ?? [];
    const value = doubleQuoted ?? singleQuoted ?? bare?.split(' #')[0]?.trim();
    if (!value || value === '=') return BARE_SECRET.test(line) ? [line] : [];
    return hintsAtSecret(name) || !PLAIN.test(value) ? [value] : [];
  });
}

/** What to mask in text that people write about this person's work on this project. Not inside a transaction. */
export async function secretsOf(app: App, ...ownerIds: (string | null)[]): Promise<string[]> {
  return secretsIn(...(await Promise.all(ownerIds.map((id) => openValues(app, id)))));
}
