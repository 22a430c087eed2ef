import type { Effect } from '../reader/reading';
import { fixedPart, hasWildcard, resolvePath } from './paths';
import { fileKey, type RawCommand, type Shell } from './state';
import { unknown } from './unknown';

/** An effect with its paths as the command gave them. */
export interface Touch
  extends Pick<Effect<string>, 'kind' | 'path' | 'recursive' | 'counterpart' | 'keepsContents' | 'remote'> {
  /** What a write puts in the file. */
  text?: string;
  appends?: boolean;
  /** The write makes a link to its counterpart. */
  links?: boolean;
}

const OTHER_CONTENTS = unknown('(contents)');

/** Adds an effect to the reading, and keeps track of what the call's own files hold. */
export function recordEffect(touch: Touch, command: RawCommand, shell: Shell): void {
  const { trace } = shell;
  const { effects, written, folders } = trace.reading;
  const { kind, recursive } = touch;
  const cwd = touch.remote ? '~' : shell.cwd;
  let remote = touch.remote ?? shell.remote;
  let path = resolvePath(cwd, touch.path);
  trace.spend('expansion', path.length);
  const mounted = remote?.hostPath?.(path);
  if (mounted) [path, remote] = [mounted, undefined];
  // With a slash after it, a link stands for the folder that it points to.
  if (kind === 'delete' && !remote && touch.path.endsWith('/') && path[0] === '/')
    path = trace.links.get(path) ?? trace.world.realPath(path);
  const linked = kind === 'delete' && trace.links.size > 0 && trace.links.get(fixedPart(path));
  if (linked && hasWildcard(path)) path = linked + path.slice(fixedPart(path).length);

  const counterpart = touch.counterpart && resolvePath(cwd, touch.counterpart);
  const madeEarlier = kind === 'delete' && folders.has(fileKey(path, remote));
  const keepsContents = touch.keepsContents || touch.appends;
  effects.push({ kind, path, recursive, counterpart, keepsContents, remote, command, madeEarlier });
  if (kind === 'delete' && shell.fallbackCwd && !touch.remote && !mounted) {
    const otherwise = resolvePath(shell.fallbackCwd, touch.path);
    if (otherwise !== path)
      effects.push({ kind, path: otherwise, recursive, counterpart, remote, command, ifCdFails: true });
  }

  const key = fileKey(path, remote);
  if (kind === 'read' || kind === 'send') trace.link(command, written.get(key));
  if (kind !== 'write') return;
  if (touch.links && counterpart && !remote) trace.links.set(path, counterpart);
  const copied = counterpart && written.get(fileKey(counterpart, remote));
  const earlier = touch.appends ? (written.get(key) ?? `${OTHER_CONTENTS}\n`) : '';
  written.set(key, earlier + (touch.text ?? copied ?? OTHER_CONTENTS));
}
