// Follows a command into the scripts on disk that it runs. Nothing is ever run to find out.

import { programName, syntaxOf } from '../programs';
import { resolvePath } from '../shell/paths';
import type { Frame, RawCommand, Shell } from '../shell/state';
import { byName } from '../tables';
import { readCodeFile } from './code-file';
import { openScript } from './files';
import { readJustRecipes } from './just';
import { readMakeTargets } from './make';
import { readPackageScripts, readScriptList } from './package-scripts';
import { readShellFile, readSourcedFile } from './shell-file';

type Reader = (command: RawCommand, shell: Shell, frame: Frame) => void;

const READERS = byName<Reader>({
  'sh bash zsh dash ksh ash': readShellFile,
  'source .': readSourcedFile,
  'npm pnpm yarn': readPackageScripts,
  'node bun': (command, shell, frame) =>
    (command.launches?.kind === 'package script' ? readPackageScripts : readCodeFile)(command, shell, frame),
  'python pypy tsx ts-node ruby perl php': readCodeFile,
  'npm-run-all run-s run-p concurrently': readScriptList,
  'make gmake': readMakeTargets,
  just: readJustRecipes,
});

export function readScriptsOnDisk(command: RawCommand, shell: Shell, frame: Frame): void {
  if (shell.remote) return;
  // `uv run` takes a file by its bare name.
  const isOwnFile = (command.program.includes('/') || command.name.endsWith('.py')) && !syntaxOf(command.name);
  const read = isOwnFile ? readExecutable : READERS.get(command.name);
  if (!read) return;
  // The command itself stands for the output of all that it runs.
  const inner = { ...frame, capture: frame.capture && { text: '' }, loop: undefined, locals: undefined };
  shell.trace.inScript(() => read(command, shell, inner));
}

/** A file that is run by its path is read as its first line says. */
function readExecutable({ program, args }: RawCommand, shell: Shell, frame: Frame): void {
  const script = openScript(resolvePath(shell.cwd, program), shell);
  if (!script) return;
  const shebang =
    /^#![ \t]*(?:\S*\/env +(?:-S +)?)?(.*)/.exec(script.text.slice(0, 200))?.[1] ??
    (program.endsWith('.py') ? 'python' : 'sh');
  const [interpreter = '', ...options] = shebang.trim().split(/\s+/);
  const command = shell.trace.read.parse([interpreter, ...options, program, ...args], shell, frame);
  READERS.get(programName(interpreter))?.(command, shell, frame);
}
