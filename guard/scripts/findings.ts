// What it means for a finding that its command is in a script on disk.

import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { pathOf } from '../checks/check';
import type { Command, Effect, Reading } from '../reader';
import { isWithin } from '../shell/paths';
import type { Finding } from '../types';
import type { World } from '../world';

/** Only what the call itself spells out. */
export function withoutScripts(reading: Reading): Reading {
  if (reading.scripts.size === 0) return reading;
  const isTyped = (command: Command | undefined): boolean => !command?.place;
  return {
    ...reading,
    commands: reading.commands.filter(isTyped),
    wrappers: reading.wrappers.filter(isTyped),
    previews: reading.previews.filter(isTyped),
    effects: reading.effects.filter(({ command }) => isTyped(command)),
  };
}

const commandsBySubject = new WeakMap<Reading, Map<string, Command>>();

/** The command that a finding is about, if it is in a script. A subject is a command's text or a path that it touches. */
export function scriptedCommandOf({ subject }: Finding, reading: Reading): Command | undefined {
  if (reading.scripts.size === 0) return undefined;
  const known = commandsBySubject.get(reading) ?? subjectsIn(reading);
  commandsBySubject.set(reading, known);
  const command = known.get(subject);
  return command?.place && command;
}

function subjectsIn({ commands, wrappers, previews, effects }: Reading): Map<string, Command> {
  const known = new Map<string, Command>();
  // Where several commands share a subject, the surest decides how strict the verdict is.
  const doubt = ({ place, unsure }: Command): number => (place ? 1 + Number(unsure) : 0);
  const add = (subject: string | undefined, command: Command | undefined): void => {
    if (!subject || !command) return;
    const other = known.get(subject);
    if (!other || doubt(command) < doubt(other)) known.set(subject, command);
  };
  for (const command of [...commands, ...wrappers, ...previews]) add(command.text, command);
  const changed = new Set(effects.filter(({ kind }) => kind === 'delete').map(pathOf));
  for (const effect of effects) {
    if (effect.kind === 'delete' || !changed.has(pathOf(effect))) add(pathOf(effect), effect.command);
    add(effect.counterpart?.text, effect.command);
  }
  return known;
}

/** Names the file and line. A regex rule has no finding of its own, and gets one that quotes the command. */
export function inScript(finding: Finding | undefined, { place, text }: Command, { workspace }: World): Finding {
  // Installing packages in place of the call would leave the rest of the script undone.
  const { systemChange: _, ...rest } = finding ?? { subject: text, detail: `It runs \`${text}\`.` };
  if (!place) return rest;
  const file = isWithin(place.file, workspace) ? posix.relative(workspace, place.file) : place.file;
  return { ...rest, detail: `${file}:${place.line}: ${rest.detail}` };
}

/** Changes when any script that the call runs does. */
export function digestOf({ scripts }: Reading): string | undefined {
  return scripts.size > 0
    ? createHash('sha256')
        .update(JSON.stringify([...scripts]))
        .digest('hex')
    : undefined;
}

/**
 * Whether an unknown path is one that a script works out for itself, which is nearly always its own build or temp folder.
 * Not so a variable that it never sets, a list of paths, or `$DIR/*`, which is the whole machine if the value is empty.
 */
export function isWorkedOutByScript({ path, command }: Effect): boolean {
  if (!command?.place || command.loop === 'while' || command.via.includes('xargs') || path.fill('') === '/*')
    return false;
  const name = /^\$\{?([A-Za-z_]\w*)\}?$/.exec(path.unknowns[0] ?? '')?.[1];
  return !name || command.variables.get(name) !== undefined;
}
