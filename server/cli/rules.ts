// What the commands that read rules share.

import path from 'node:path';
import { counted } from '@/common/text';
import type { Policy } from '@/guard/engine';
import { messageAbout } from '@/guard/errors';
import { DEFAULT_PACKS, expandRules } from '@/guard/rules/expand';
import { findFaults } from '@/guard/rules/faults';
import { PACKS } from '@/guard/rules/packs';
import { parseRulesJson } from '@/guard/rules/parse';
import { type Fault, type RulesFile, rulesFileSchema } from '@/guard/rules/schemas';
import { describeFault } from '@/guard/rules/shape';
import { DEFAULT_RULES, loadPolicy, readRulesText } from '@/guard/standalone/policy';
import { readSettings, type Settings } from '@/guard/standalone/settings';
import type { Review } from './output';

export function callerSettings(rules?: string): Settings {
  const settings = readSettings(process.env, workingFolder());
  return rules === undefined ? settings : { ...settings, rulesFile: path.resolve(rules) };
}

/** An agent may have deleted it. */
function workingFolder(): string {
  try {
    return process.cwd();
  } catch {
    return process.env.PWD ?? '/';
  }
}

/** The hook makes do with part of a policy. A person at a terminal is better served by a refusal. */
export function soundPolicy({ rulesFile }: Settings): Policy {
  const policy = loadPolicy(rulesFile);
  if (policy.errors.length > 0) throw new Error(reviewRules(rulesFile).report);
  return policy;
}

/** A summary, then indented lines with each fault or the protection that is left out. Without a file, of the default packs. */
export function reviewRules(file: string | undefined): Review {
  const name = file ?? `The default packs (${DEFAULT_PACKS.join(', ')})`;
  const review = (sound: boolean, summary: string, details: string[] = []): Review => ({
    sound,
    report: [`${name}: ${summary}`, ...details.map((line) => `  ${line}`)].join('\n'),
  });
  let json: unknown;
  try {
    json = file === undefined ? DEFAULT_RULES : parseRulesJson(readRulesText(file));
  } catch (error) {
    return review(false, messageAbout(file, error));
  }
  const faults = findFaults(json);
  if (faults.length > 0)
    return review(
      false,
      counted(faults.length, 'fault'),
      faults.map((fault) => locate(fault, json)),
    );
  const parsed = rulesFileSchema.parse(json);
  const active = expandRules(parsed).filter((rule) => rule.enabled !== false);
  const examples = parsed.rules.flatMap((rule) => Object.values(rule.examples ?? {}).flat());
  const passing = examples.length > 0 ? `, ${counted(examples.length, 'example')} passing` : '';
  return review(true, `${counted(active.length, 'rule')}${passing}`, missingProtection(parsed));
}

function locate(fault: Fault, file: unknown): string {
  const index = /^rules\.(\d+)/.exec(fault.path)?.[1];
  const id = index && (file as RulesFile).rules[Number(index)]?.id;
  return describeFault(typeof id === 'string' ? { ...fault, path: `${fault.path} (${id})` } : fault);
}

function missingProtection({ extends: packs = [], rules }: RulesFile): string[] {
  if (packs.length > 0) return [];
  const missing = DEFAULT_PACKS.flatMap((pack) => {
    const titles = PACKS[pack].rules
      .filter(({ action, check }) => action !== 'nudge' && !rules.some((rule) => rule.check === check))
      .map(({ meta }) => `    ${meta.title}`);
    return titles.length > 0 ? [`  ${pack}`, ...titles] : [];
  });
  if (missing.length === 0) return [];
  return [
    'It extends no pack, so it goes without this built-in protection:',
    ...missing,
    `To have it, add "extends": ["${DEFAULT_PACKS.join('", "')}"].`,
  ];
}
