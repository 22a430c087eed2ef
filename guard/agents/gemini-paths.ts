import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** The path that Gemini CLI's file tools will open. They tidy the model's spelling only after the hook has run. */
export function pathOpened(given: string, cwd: string): string {
  const path = given.replaceAll('\0', '');
  const [first = ''] = path.split('/');
  // An @ is taken for a mention, unless something of that name is there.
  const isMention = path.startsWith('@') && !existsSync(resolve(cwd, first === '@' ? path : first));
  return decoded(isMention ? path.replace(/^@[\\/]*/, '') : path);
}

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path; // A % that starts no escape.
  }
}
