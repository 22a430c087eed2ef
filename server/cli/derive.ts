import { createReadStream, existsSync, statSync, writeFileSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { MIN_ATTEMPTS } from '@/common/analytics';
import { historyFault, warningsAbout } from '@/common/history-warnings';
import { counted } from '@/common/text';
import { HistoryReader } from '@/guard/analytics/history/read';
import { Clusters } from '@/guard/analytics/suggestions/clusters';
import { suggest } from '@/guard/analytics/suggestions/suggest';
import { oneLine, print, printable } from './output';
import { callerSettings, soundPolicy } from './rules';

interface Options {
  fromLog: string[];
  out?: string;
  rules?: string;
}

export async function derive({ fromLog, out, rules }: Options): Promise<void> {
  const settings = callerSettings(rules);
  const inForce = soundPolicy(settings);
  const files = (await Promise.all(fromLog.map(filesIn))).flat();
  if (out && [...files, settings.rulesFile].some((file) => isSameFile(file, out))) {
    throw new Error(`${out} is a log or the rules in force. Give --out a file of its own.`);
  }

  const clusters = new Clusters();
  const seen = new Set<string>();
  const outcomes = { ok: 0, failed: 0, stopped: 0, unknown: 0 };
  for (const file of files) {
    const reader = new HistoryReader();
    for await (const { key, call } of reader.read(file === '-' ? process.stdin : createReadStream(file))) {
      // A resumed conversation's transcript repeats the calls of the one before.
      if (seen.has(key)) continue;
      seen.add(key);
      clusters.add(call);
      outcomes[call.outcome] += 1;
    }
    const fault = historyFault(reader.counts);
    if (fault && files.length === 1) throw new Error(`${file}: ${fault}`);
    for (const warning of warningsAbout(reader.counts)) console.error(printable(`${file}: ${warning}`));
  }

  const suggestions = suggest(clusters, inForce, new Date());
  print(`Read ${counted(seen.size, 'call')}, of which ${outcomes.failed} failed.`);
  if (outcomes.unknown > 0)
    print(`The log does not tell how ${outcomes.unknown} of them ended, so those are left out.`);
  if (outcomes.failed > 0 && outcomes.ok === 0) print('With no successes in the log, every failure rate is 100%.');
  for (const { rule } of suggestions)
    print('', rule.id, `  ${oneLine(rule.meta?.why ?? '')}`, `  ${oneLine(rule.message ?? '')}`);
  if (suggestions.length === 0)
    print(`No command fails often enough, in at least ${MIN_ATTEMPTS} attempts, to suggest a rule.`);
  if (!out) return;
  writeFileSync(out, `${JSON.stringify({ rules: suggestions.map(({ rule }) => rule) }, null, 2)}\n`);
  print('', `Wrote ${counted(suggestions.length, 'monitor rule')} to ${out}.`);
}

/** A folder stands for the `.jsonl` files below it. */
async function filesIn(given: string): Promise<string[]> {
  if (given === '-' || !statSync(given).isDirectory()) return [given];
  const names = await readdir(given, { recursive: true });
  return names
    .filter((name) => name.endsWith('.jsonl'))
    .sort()
    .map((name) => path.join(given, name));
}

function isSameFile(a: string | undefined, b: string): boolean {
  if (a === undefined || !existsSync(a) || !existsSync(b)) return false;
  const [first, second] = [statSync(a), statSync(b)];
  return first.dev === second.dev && first.ino === second.ino;
}
