import { describeError } from '@/guard/hook/answers';
import { type Command, type Effect, readCall } from '@/guard/reader';
import { baseName } from '@/guard/shell/paths';
import { judgeWith } from '@/guard/standalone/policy';
import { worldOf } from '@/guard/standalone/settings';
import type { Decision, Hit } from '@/guard/types';
import { oneLine, print } from './output';
import { callerSettings, soundPolicy } from './rules';

const MEANINGS: Record<Decision, string> = {
  allow: 'it runs',
  nudge: 'it runs, and the agent gets a reminder',
  ask: 'it runs only if a person approves',
  deny: 'it does not run',
  block: 'it does not run',
};

export function explain(command: string, { rules }: { rules?: string }): void {
  const settings = callerSettings(rules);
  const policy = soundPolicy(settings);
  const call = { tool: 'Bash', input: { command }, cwd: settings.folder };
  const { commands, effects, unreadable } = readCall(call, worldOf(settings, call.cwd));
  const { decision, hits, errors } = judgeWith(settings, call, policy);

  section(
    'Would run',
    commands.map((each) => describeCommand(each, call.cwd)),
  );
  section('Files', [...new Set(effects.map(describeEffect))]);
  section('Could not be read', unreadable ? [unreadable] : []);
  section(
    'Rules that fire',
    hits.flatMap((hit) =>
      describeHit(hit, policy.rules.find(({ source }) => source.id === hit.ruleId)?.source.meta?.why),
    ),
  );
  section('Guard errors', errors.map(describeError));
  print(`Decision: ${decision} (${hits.length === 0 ? 'no rule fires' : MEANINGS[decision]})`);
}

function section(title: string, lines: string[]): void {
  if (lines.length > 0) print(title, ...lines.map((line) => `  ${oneLine(line)}`), '');
}

function describeCommand({ argv: [program = '', ...args], via, remote, cwd, place }: Command, start: string): string {
  // Unquoted, an argument such as a commit message would look like more of the command.
  const text = [baseName(program), ...args.map((arg) => (/\s|^$/.test(arg) ? JSON.stringify(arg) : arg))].join(' ');
  const notes = [
    place && `at ${baseName(place.file)}:${place.line}`,
    via.length > 0 && `through ${via.join(', ')}`,
    remote ? `on ${remote.name}` : cwd.text !== start && `in ${cwd}`,
  ].filter(Boolean);
  return notes.length > 0 ? `${text}  (${notes.join('; ')})` : text;
}

function describeEffect({ kind, path, recursive, ifCdFails }: Effect): string {
  return `${kind.padEnd(6)} ${path}${recursive ? ' and all below it' : ''}${ifCdFails ? ', if cd fails' : ''}`;
}

function describeHit({ action, ruleId, findings, message }: Hit, why: string | undefined): string[] {
  const details = [...new Set(findings.map(({ detail }) => detail)), message, ...(why ? [`Why: ${why}`] : [])];
  return [`${action.padEnd(7)} ${ruleId}`, ...details.map((line) => `        ${line}`)];
}
