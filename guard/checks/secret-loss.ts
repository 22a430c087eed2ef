import { posix } from 'node:path';
import { redact } from '../audit/redact';
import { type Command, type Effect, type Reading, shown } from '../shell';
import { baseName, hasWildcard, matcher } from '../shell/paths';
import { hasUnknown } from '../shell/unknown';
import type { Finding } from '../types';
import type { World } from '../world';
import { defineCheck, NO_OPTIONS } from './check';
import { isNamedTemp } from './support/places';
import { secretAt } from './support/secrets';

/** What a pattern such as `.env*` is tried against, since the guard lists no folders. */
const USUAL_NAMES = ['.env', '.env.local', '.env.production'];
/** A line that one of these also holds is a placeholder, or a spare copy. */
const NEIGHBOURS = ['.env', '.env.example', '.env.sample', '.env.template'];
/** As in `[[ -f .env ]] || cp .env.example .env`. */
const EXISTENCE_TEST = /(?:\[|\btest) +(?:! +)?-[efs] +["']?([^\s"';&|]+)/g;

export const secretLoss = defineCheck({
  id: 'secret-loss',
  title: 'Deletes or writes over an existing file of secrets, such as .env or a key, that git does not hold',
  options: NO_OPTIONS,
  inspect(reading, _options, world): Finding[] {
    const findings: Finding[] = [];
    for (const [file, { kind }] of endangered(reading, world)) {
      const found = world.kindOf(file);
      // Where the disk is out of sight, a write is taken to make a new file.
      if (found !== 'file' && !(found === 'unknown' && kind === 'delete')) continue;
      const loses = losesSecret(file, reading, world);
      if (loses === false) continue;
      const act = `It ${kind === 'delete' ? 'deletes' : 'writes over'} ${shown(file)}`;
      const detail = loses
        ? `${act}, whose secrets git cannot bring back.`
        : `${act}, and the guard could not see what would be lost.`;
      findings.push({ subject: shown(file), detail, situational: true });
    }
    return findings;
  },
});

/** Files of secrets whose contents the call throws away, without having copied or used them first. */
function endangered(reading: Reading, world: World): Map<string, Effect> {
  const found = new Map<string, Effect>();
  const copied = new Set<string>();
  const readers = new Map<string, Command | undefined>();
  let tested: Set<string> | undefined;
  for (const effect of reading.effects) {
    const { kind, path, counterpart, command } = effect;
    if (effect.remote) continue;
    if (kind === 'read') readers.set(path, command);
    if (kind === 'write' && counterpart) copied.add(counterpart);
    const discards = kind === 'delete' ? !effect.ifCdFails : kind === 'write' && !effect.keepsContents;
    if (!discards || copied.has(path) || !secretAt({ path }, world.home)) continue;
    if (hasUnknown(path) || isNamedTemp(path, world)) continue;
    if (kind === 'write') {
      tested ??= testedNames(reading);
      if (tested.has(baseName(path)) || isRewrite(readers.get(path), command)) continue;
    }
    for (const file of filesAt(path)) found.set(file, effect);
  }
  return found;
}

/** The shell empties the file before `grep -v OLD .env > .env` reads it, so that is no rewrite. */
function isRewrite(reader: Command | undefined, writer: Command | undefined): boolean {
  return !!reader && reader !== writer && !writer?.sources.includes(reader);
}

function testedNames({ call, commands }: Reading): Set<string> {
  const tests = commands.filter(({ name }) => name === 'test' || name === '[').map(({ text }) => text);
  const matches = [call.input.command, ...tests].join('\n').matchAll(EXISTENCE_TEST);
  return new Set([...matches].map(([, file = '']) => baseName(file)));
}

function filesAt(path: string): string[] {
  return hasWildcard(baseName(path)) ? beside(path, USUAL_NAMES).filter(matcher(path)) : [path];
}

/** Undefined means that the file could not be read. */
function losesSecret(file: string, { call, effects, written, git }: Reading, world: World): boolean | undefined {
  const text = world.readText(file);
  if (text === undefined) return undefined;
  // No line of a binary key store looks like a secret.
  const secrets = linesNotIn(text, text.includes('\0') ? [] : [redact(text)]);
  if (secrets === '') return false;

  const source = effects.findLast(({ kind, path }) => kind === 'write' && path === file)?.counterpart;
  const copies = [...beside(file, NEIGHBOURS), source].map((other) => other && other !== file && world.readText(other));
  const committed = git(posix.dirname(file), ['cat-file', 'blob', `HEAD:./${baseName(file)}`]);
  return linesNotIn(secrets, [written.get(file), call.input.content, committed, ...copies]) !== '';
}

function beside(file: string, names: string[]): string[] {
  return names.map((name) => posix.join(posix.dirname(file), name));
}

function linesNotIn(text: string, others: unknown[]): string {
  const linesOf = (whole: unknown): string[] => (typeof whole === 'string' ? whole.split(/\r?\n/) : []);
  const known = new Set(others.flatMap(linesOf));
  return linesOf(text)
    .filter((line) => line && !known.has(line))
    .join('\n');
}
