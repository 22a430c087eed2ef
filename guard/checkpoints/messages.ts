// What people and agents are told about checkpoints.
import { join } from 'shlex';
import { counted } from '@/common/text';
import type { Loss } from './losses';
import { toText } from './paths';
import type { Restored } from './restore';

const NAMED = 8;
const NAMED_IN_COMMAND = 12;

export function listOf(names: string[], total: number = names.length): string {
  const shown = names.slice(0, NAMED).map((name) => (/\p{Cc}/u.test(name) ? JSON.stringify(name) : name));
  return shown.join(', ') + (total > shown.length ? ` and ${(total - shown.length).toLocaleString('en')} more` : '');
}

export function undoCommand(checkpoint: string, paths: string[] = []): string {
  return join(['agent-guard', 'undo', checkpoint, ...(paths.length > 0 ? ['--', ...paths] : [])]);
}

export function describeLoss(checkpoint: string, { files, paths }: Loss): string {
  const what = `This call deleted or emptied work that git does not have: ${listOf(files.slice(0, NAMED).map(toText), files.length)}.`;
  const names = paths.map(toText);
  // A name that is not plain text cannot be typed.
  const canName = names.length <= NAMED_IN_COMMAND && !names.some((name) => /[\p{Cc}\uFFFD]/u.test(name));
  const command = undoCommand(checkpoint, canName ? names.map((name) => `:/${name}`) : []);
  return `${what} If you did not mean that, \`${command}\` ${canName ? 'brings it back' : 'takes back the whole call'}.`;
}

export function describeRestored({ files, fileCount, git, movedAside }: Restored): string {
  const sentences = [
    fileCount > 0 ? `${counted(fileCount, 'file')} changed: ${listOf(files, fileCount)}.` : 'No file changed.',
    git && "Git's commits, branches and stashes are back as they were.",
    movedAside.length > 0 && `What was in the way is in no checkpoint, so it was kept as ${listOf(movedAside)}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}
