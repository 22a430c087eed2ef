import { type FoundSecret, secretsInFile, secretsInVariable } from '@/guard/secrets/contents';
import type { StoredSecret } from '../../protocol/account-jobs';
import { sha256 } from '../../secrets';
import type { App } from '../app';
import { remember } from '../remember';
import { openRetired } from './retired';
import { NOUNS, TEAM } from './schemas';
import { type OpenValue, openValues } from './values';

/** Every look at Changes needs the secrets, and a large file takes a tenth of a second to read. */
const filesRead = new Map<string, FoundSecret[]>();
const MAX_FILES_READ = 1000;

/** The secrets of one person or project, with those that they had before. */
export function secretsIn(current: OpenValue[], retired: OpenValue[] = []): StoredSecret[] {
  const plain = new Set(current.filter(({ secret }) => !secret).map(({ value }) => value));
  const all = [
    ...current.filter(({ secret }) => secret).flatMap((stored) => describe(stored, 'the')),
    ...retired
      .filter(({ value }) => !plain.has(value))
      .flatMap((stored) => describe(stored, 'an earlier value of the'))
      .filter(({ text }) => !plain.has(text)),
  ];
  // Most of a file's secrets are also in its earlier versions. The first of each stays, and a sure one before a doubtful.
  all.sort((a, b) => Number(a.doubtful ?? false) - Number(b.doubtful ?? false));
  return [...new Map(all.reverse().map((secret) => [secret.text, secret])).values()];
}

function describe({ kind, name, value }: OpenValue, article: string): StoredSecret[] {
  const found = kind === 'file' ? readFile(name, value) : secretsInVariable(name, value);
  const whole = `${article} ${NOUNS[kind]} ${name}`;
  return found.map(({ text, setting, doubtful }) => ({
    text,
    doubtful,
    // In a file that was misread, what stands in a name's place could be part of a secret.
    source: kind === 'file' ? `${setting?.match(/^[A-Z][A-Z_]+$/)?.[0] ?? 'a secret'} from ${whole}` : whole,
  }));
}

function readFile(name: string, content: string): FoundSecret[] {
  if (filesRead.size > MAX_FILES_READ) filesRead.clear();
  return remember(filesRead, sha256(`${name}\0${content}`), () => secretsInFile(name, content));
}

/** With the team's. Not inside a transaction. */
export async function storedSecretsOf(app: App, ...ownerIds: (string | null)[]): Promise<StoredSecret[]> {
  const owners = [...ownerIds, TEAM].map(async (id) =>
    secretsIn(await openValues(app, id), await openRetired(app, id)),
  );
  return (await Promise.all(owners)).flat();
}

export function textsOf(secrets: StoredSecret[]): string[] {
  return [...new Set(secrets.map(({ text }) => text))];
}

/** What to mask in text that people write about this person's work on this project. Not inside a transaction. */
export async function secretsOf(app: App, ...ownerIds: (string | null)[]): Promise<string[]> {
  return textsOf(await storedSecretsOf(app, ...ownerIds));
}
