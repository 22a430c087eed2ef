// The scripts in package.json, as npm, pnpm, yarn, bun and `node --run` start them.

import { posix } from 'node:path';
import { attempt } from '../errors';
import { isRecord } from '../json';
import { baseName, isWithin, matcher, resolvePath } from '../shell/paths';
import type { Frame, RawCommand, Shell } from '../shell/state';
import { childShell, locator, once, openNearest, openScript, type Script } from './files';

interface Manifest extends Script {
  name: string;
  scripts: Record<string, unknown>;
}

const INSTALL_STEPS = ['install', 'prepare'];

export function readPackageScripts(command: RawCommand, shell: Shell, frame: Frame): void {
  const { name: manager, launches, options } = command;
  const own = ownArguments(command);
  if (own.includes('--help') || own.includes('-h')) return;
  const skipsSteps = manager === 'node' || own.includes('--ignore-scripts');
  const installs =
    options.operands.length <= 1 &&
    /^(?:install|i|ci)$/.test(options.operands[0] ?? (manager === 'yarn' && own.length === 0 ? 'install' : ''));
  if (launches?.kind !== 'package script' && (!installs || skipsSteps || options.has('--global --dry-run'))) return;

  for (const manifest of selectedPackages(command, own, shell, frame)) {
    const run = (name: string, args: string[] = []): void => readScript(manifest, name, args, shell, frame);
    if (!launches) {
      for (const step of INSTALL_STEPS) for (const name of [`pre${step}`, step, `post${step}`]) run(name);
      continue;
    }
    const name = scriptName(command);
    if (!Object.hasOwn(manifest.scripts, name)) continue;
    // Yarn has run no pre and post steps since version 2, which keeps its settings in this file.
    const isNewYarn =
      manager === 'yarn' && shell.trace.world.kindOf(`${shell.trace.world.workspace}/.yarnrc.yml`) === 'file';
    const hasSteps = !skipsSteps && !isNewYarn;
    if (hasSteps) run(`pre${name}`);
    run(name, scriptArguments(command));
    if (hasSteps) run(`post${name}`);
  }
}

/** Where the script's name stands among the arguments. */
function nameIndex({ args, options, launches }: RawCommand): number {
  const from = options.operands[0] === 'workspace' ? (options.positions[2] ?? 0) : (options.positions[0] ?? 0);
  return args.findIndex((arg, index) => index >= from && baseName(arg) === launches?.name);
}

function scriptName(command: RawCommand): string {
  return command.args[nameIndex(command)] ?? command.launches?.name ?? '';
}

/** npm takes options for itself up to `--`. The others pass on all that follows the script's name. */
function ownArguments(command: RawCommand): string[] {
  const { name, args, launches } = command;
  const end = name === 'npm' || !launches ? args.indexOf('--') : nameIndex(command);
  return end < 0 ? args : args.slice(0, end);
}

function scriptArguments(command: RawCommand): string[] {
  const { name, args, options } = command;
  const at = nameIndex(command);
  if (name === 'npm') return options.operands.slice(Math.max(options.positions.indexOf(at), 0) + 1);
  return args.slice(args[at + 1] === '--' ? at + 2 : at + 1);
}

function selectedPackages(command: RawCommand, ownArgs: string[], shell: Shell, frame: Frame): Manifest[] {
  const { options } = shell.trace.read.parse([command.name, ...ownArgs], shell, frame);
  const folder = resolvePath(shell.cwd, options.value('-C --dir --prefix --cwd') ?? '.');
  const nearest = manifestOf(openNearest(['package.json'], folder, shell));
  const selectors = options.values('--filter --workspace');
  if (options.operands[0] === 'workspace') selectors.push(options.operands[1] ?? '');
  const takesAll = ownArgs.some((arg) => /^(?:-r|--recursive|-ws|--workspaces)$/.test(arg));
  if (!nearest || (selectors.length === 0 && !takesAll)) return nearest ? [nearest] : [];

  const root = posix.dirname(nearest.file);
  const listed = shell.trace.reading.git(root, ['ls-files', '-z', '-co', '--exclude-standard', '--', '*/package.json']);
  const members = (listed ?? '').split('\0').flatMap((file) => manifestOf(openScript(`${root}/${file}`, shell)) ?? []);
  const selects = (selector: string, { name, file }: Manifest): boolean =>
    [name, baseName(name)].some(matcher(selector)) || isWithin(file, resolvePath(folder, selector));
  return members.filter(
    (member) =>
      selectors.length === 0 || selectors.some((selector) => selects(selector.replace(/^\.{3}|\.{3}$/g, ''), member)),
  );
}

function manifestOf(script: Script | undefined): Manifest | undefined {
  const json: unknown = script && attempt(() => JSON.parse(script.text));
  if (!script || !isRecord(json)) return undefined;
  return {
    ...script,
    name: typeof json.name === 'string' ? json.name : '',
    scripts: isRecord(json.scripts) ? json.scripts : {},
  };
}

function readScript(manifest: Manifest, name: string, args: string[], shell: Shell, frame: Frame): void {
  const { file, text, scripts } = manifest;
  const source = scripts[name];
  if (typeof source !== 'string') return;
  const place = locator(manifest)(text.indexOf(JSON.stringify(name), text.indexOf('"scripts"')));
  const line = [source, ...args.map((arg) => `'${arg.replaceAll("'", "'\\''")}'`)].join(' ');
  once([file, name], shell, () =>
    shell.trace.read.script(line, childShell(shell, posix.dirname(file)), { ...frame, place }),
  );
}

/** `npm-run-all clean 'build:*'` and `concurrently 'npm:watch' 'node app.js'`. */
export function readScriptList({ name, options, place }: RawCommand, shell: Shell, frame: Frame): void {
  const manifest = manifestOf(openNearest(['package.json'], shell.cwd, shell));
  for (const operand of options.operands) {
    const task = name === 'concurrently' ? /^(?:npm|pnpm|yarn|bun):(.+)/.exec(operand)?.[1] : operand;
    if (task === undefined && place) shell.trace.read.script(operand, childShell(shell), frame);
    if (task === undefined || !manifest) continue;
    const [pattern = '', ...args] = task.split(' ');
    const matches = matcher(pattern.replaceAll(':', '/'));
    for (const script of Object.keys(manifest.scripts).filter((each) => matches(each.replaceAll(':', '/')))) {
      readScript(manifest, `pre${script}`, [], shell, frame);
      readScript(
        manifest,
        script,
        args.filter((arg) => arg !== '--'),
        shell,
        frame,
      );
      readScript(manifest, `post${script}`, [], shell, frame);
    }
  }
}
