import { posix } from 'node:path';
import { SCRIPT_LIMITS } from '../limits';
import { Value } from '../reader/value';
import { secretAt } from '../secrets/files';
import { isWithin } from '../shell/paths';
import type { Locate, Shell } from '../shell/state';
import { hasUnknown } from '../shell/unknown';
import type { World } from '../world';

export interface Script {
  file: string;
  text: string;
}

const INSTALLED = /\/(?:node_modules|site-packages|\.?venv)\/|\/bin\/activate$/;

/** A script's text, unless it is missing, installed software, a secret, or past a limit. */
export function openScript(file: string, { trace }: Shell): Script | undefined {
  const { world, reading } = trace;
  const written = reading.written.get(file);
  if (written !== undefined && !hasUnknown(written)) reading.scripts.set(file, written);
  if (!reading.scripts.has(file)) {
    if (hasUnknown(file) || reading.scripts.size >= SCRIPT_LIMITS.files || world.kindOf(file) !== 'file')
      return undefined;
    const found = isOwnScript(world.realPath(file), world) ? world.readText(file) : undefined;
    if (found === undefined || found.includes('\0')) return undefined;
    reading.scripts.set(file, found);
  }
  const text = reading.scripts.get(file) ?? '';
  return text.length > SCRIPT_LIMITS.fileLength ? undefined : { file, text };
}

function isOwnScript(file: string, world: World): boolean {
  if (secretAt({ path: new Value(file) }, world.home)) return false;
  const [workspace, home] = [world.realPath(world.workspace), world.realPath(world.home)];
  if (isWithin(file, workspace)) return !INSTALLED.test(file.slice(workspace.length));
  // Hidden files in the home folder belong to the shell and to version managers.
  if (isWithin(file, home)) return !INSTALLED.test(file) && !file.startsWith(`${home}/.`);
  return isWithin(file, '/tmp') && !INSTALLED.test(file);
}

/** The first of these files in the folder. */
export function openFirst(names: string[], folder: string, shell: Shell): Script | undefined {
  for (const name of names) {
    const script = openScript(posix.join(folder, name), shell);
    if (script) return script;
  }
  return undefined;
}

/** Likewise, in the folder or the nearest one above it. */
export function openNearest(names: string[], folder: string, shell: Shell): Script | undefined {
  if (folder[0] !== '/' || hasUnknown(folder)) return undefined;
  const script = openFirst(names, folder, shell);
  const isLast = folder === '/' || folder === shell.trace.world.workspace;
  return script || isLast ? script : openNearest(names, posix.dirname(folder), shell);
}

export function locator({ file, text }: Script): Locate {
  let [start, line] = [0, 1];
  // Positions mostly come in order, so each search starts from the line before.
  return (position) => {
    for (; position < start; line--) start = start > 1 ? text.lastIndexOf('\n', start - 2) + 1 : 0;
    for (let end = text.indexOf('\n', start); end >= 0 && end < position; end = text.indexOf('\n', start)) {
      start = end + 1;
      line++;
    }
    return { file, line };
  };
}

export interface Line {
  file: string;
  line: number;
  text: string;
}

/** A line that ends in a backslash is joined to the next. */
export function logicalLines({ file, text }: Script): Line[] {
  const lines: Line[] = [];
  let open: Line | undefined;
  for (const [index, part] of text.split(/\r?\n/).entries()) {
    const line = open ?? { file, line: index + 1, text: '' };
    if (!open) lines.push(line);
    const continues = part.endsWith('\\');
    line.text += continues ? `${part.slice(0, -1)} ` : part;
    open = continues ? line : undefined;
  }
  return lines;
}

/** The shell that a script starts in. */
export function childShell(shell: Shell, cwd = shell.cwd, parameters: readonly string[] = ['sh']): Shell {
  return {
    ...shell,
    cwd,
    parameters,
    variables: shell.variables.inherited(),
    functions: new Map(),
    fallbackCwd: cwd === shell.cwd ? shell.fallbackCwd : undefined,
    beforeCd: undefined,
    stopsOnError: false,
    exited: false,
  };
}

/** A script that comes round to itself with the same arguments is read once. */
export function once(key: string[], { trace }: Shell, read: () => void): void {
  const name = key.join('\0');
  if (trace.active.has(name)) return;
  trace.active.add(name);
  read();
  trace.active.delete(name);
}
