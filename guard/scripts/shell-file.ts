import { errexitAfter } from '../programs/interpreters';
import { splitAt } from '../programs/launch';
import { resolvePath } from '../shell/paths';
import type { Frame, RawCommand, Shell } from '../shell/state';
import { childShell, locator, once, openScript, type Script } from './files';

/** `bash FILE ARG…` */
export function readShellFile(command: RawCommand, shell: Shell, frame: Frame): void {
  if (command.options.has('-c -n -s --version --help')) return;
  const [options, parameters] = splitAt(command, 0);
  const [file] = parameters;
  const script = file && openScript(resolvePath(shell.cwd, file), shell);
  if (!script) return;
  const child = childShell(shell, shell.cwd, parameters);
  child.stopsOnError = errexitAfter(options, false);
  walkFile(script, file, child, frame);
}

/** `source FILE`, which shares the shell of what sources it. */
export function readSourcedFile({ args: [file, ...args] }: RawCommand, shell: Shell, frame: Frame): void {
  const path = file && resolvePath(shell.cwd, file);
  // What the call has itself written is read as part of the call.
  const script = path && !shell.trace.reading.written.has(path) && openScript(path, shell);
  if (!script) return;
  const { parameters, variables, exited } = shell;
  if (args.length > 0) shell.parameters = [parameters?.[0] ?? 'bash', ...args];
  try {
    walkFile(script, file, shell, frame);
  } finally {
    if (args.length > 0) shell.parameters = parameters;
    if (shell.leaving !== 'exit' || !frame.place) shell.leaving = undefined;
    shell.exited = exited;
    shell.variables = shell.variables.with('BASH_SOURCE', variables.all('BASH_SOURCE') ?? ['']);
  }
}

function walkFile(script: Script, namedAs: string, shell: Shell, frame: Frame): void {
  const locate = locator(script);
  shell.variables = shell.variables.with('BASH_SOURCE', [namedAs]);
  once([script.file, ...(shell.parameters ?? [])], shell, () =>
    shell.trace.read.script(script.text, shell, { ...frame, place: locate(0) }, locate),
  );
}
