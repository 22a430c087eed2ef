import { baseName } from '../shell/paths';
import { isEnvFile } from './files';
import { hintsAtSecret } from './names';
import { holdsSecretShape } from './shapes';

const WORD = /[^\s"'=:@/,;]{8,}/g;
const PLACEHOLDER = /change|your|example|placeholder|dummy|xxx|^\$[{(]/i;

/** The words of a text that could be keys. Generated ones mix digits and letters, which defaults and placeholders seldom do. */
export function keyLikeWords(text: string): string[] {
  // No part of a binary key store can be told from the rest.
  if (text.includes('\0')) return [text];
  return (text.match(WORD) ?? []).filter((word) => /\d/.test(word) && /[a-z]/i.test(word) && !PLACEHOLDER.test(word));
}

/** The secrets in a file of secrets. A .env file also holds comments and plain settings. */
export function secretValues(file: string, text: string): string[] {
  return keyLikeWords(isEnvFile(baseName(file)) ? text.split('\n').flatMap(secretPart).join('\n') : text);
}

function secretPart(line: string): string[] {
  const [, name, value = ''] = /^(?:export )?(\w{1,200}) ?=(.*)/.exec(line) ?? [];
  // A key may go on over several lines.
  if (!name) return line.trimStart().startsWith('#') ? [] : [line];
  return hintsAtSecret(name) || holdsSecretShape(line) ? [value] : [];
}
