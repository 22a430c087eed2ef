import type { App } from '../app';
import { openValues, type Stored } from './vault';

/** A word, number or switch, such as `production`. In a file, it is a setting unless its name says otherwise. */
const PLAIN_SETTING = /^(?:[a-z]{1,15}|[\d.]{1,15})$/i;
const SECRET_NAME = /pass|secret|token|key|pwd/i;
const ASSIGNMENT = /^\s*(?:export\s+)?["']?([\w.-]+)["']?\s*[=:]\s*(?:"([^"]*)"|'([^']*)'|(.*?)(?:\s+#.*)?$)/;
/** A line this long with no name before it, such as one of a private key. */
const BARE_SECRET = /^\S{16,}$/;

/** The texts to mask for these stored values. A file is masked by its values, since it is seldom printed whole. */
export function secretsIn(...owners: Stored[]): string[] {
  const secrets = owners.flatMap(({ variable, git_token, file }) => [
    ...Object.values(variable).flatMap((value) => [value, ...(value.includes('\n') ? valuesIn(value) : [])]),
    ...Object.values(git_token),
    ...Object.values(file).flatMap(valuesIn),
  ]);
  // A value also turns up inside JSON, and as part of an address.
  const spellings = (secret: string): string[] => [
    secret,
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(secret),
  ];
  return [...new Set(secrets.flatMap(spellings))];
}

function valuesIn(text: string): string[] {
  return text.split('\n').flatMap((untrimmed) => {
    const line = untrimmed.trim();
    const [, name = '', ...values] = ASSIGNMENT.exec(line) ?? [];
    const value = values.find(Boolean);
    const isSecret = value && (SECRET_NAME.test(name) || !PLAIN_SETTING.test(value));
    return [
      ...(isSecret ? [value] : []),
      ...(!value && BARE_SECRET.test(line) && !line.endsWith('=', name.length + 1) ? [line] : []),
    ];
  });
}

/** What to mask in text that people write about this person's work on this project. Not inside a transaction. */
export async function secretsOf(app: App, ...ownerIds: (string | null)[]): Promise<string[]> {
  return secretsIn(...(await Promise.all(ownerIds.map((id) => openValues(app, id)))));
}
