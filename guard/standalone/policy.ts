import { readFileSync, statSync } from 'node:fs';
import { compilePolicy, judge, type Policy, verdictOf } from '../engine';
import { messageAbout } from '../errors';
import { DEFAULT_PACKS } from '../rules/expand';
import { assertFileSize, parseRulesJson, RulesFileError } from '../rules/parse';
import type { ToolCall, Verdict } from '../types';
import { type Settings, worldOf } from './settings';

export const DEFAULT_RULES = { extends: DEFAULT_PACKS };
const MAX_REMEMBERED = 20;

let defaultPolicy: Policy | undefined;
/** By the file's text, so that an edit counts from the very next call. */
const remembered = new Map<string, { text: string; policy: Policy }>();

/** Never throws: a file that cannot be read gives a policy with no rules and one error. */
export function loadPolicy(file: string | undefined): Policy {
  if (file === undefined) {
    defaultPolicy ??= compilePolicy(DEFAULT_RULES);
    return defaultPolicy;
  }
  try {
    const text = readRulesText(file);
    const known = remembered.get(file);
    if (known?.text === text) return known.policy;
    const policy = compilePolicy(parseRulesJson(text));
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    remembered.set(file, { text, policy });
    return policy;
  } catch (error) {
    return { rules: [], errors: [{ message: `No rule applies. ${file}: ${messageAbout(file, error)}` }] };
  }
}

export function readRulesText(file: string): string {
  const stats = statSync(file);
  if (!stats.isFile()) throw new RulesFileError('It is not a file');
  assertFileSize(stats.size);
  return readFileSync(file, 'utf8');
}

export function judgeWith(settings: Settings, call: ToolCall, policy: Policy): Verdict {
  const verdict = judge(call, policy, worldOf(settings, call.cwd));
  if (!settings.nudgeAsBlock) return verdict;
  const hits = verdict.hits.map((hit) => (hit.action === 'nudge' ? { ...hit, action: 'block' as const } : hit));
  return verdictOf(hits, verdict.errors);
}
