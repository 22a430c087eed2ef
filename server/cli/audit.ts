import { existsSync } from 'node:fs';
import { counted } from '@/common/text';
import { verifyChain } from '@/guard/audit/chain';
import { type AuditEntry, isAuditEntry, readEntries } from '@/guard/audit/log';
import { readSettings } from '@/guard/standalone/settings';
import { oneLine, print, printReview, type Review } from './output';

export async function verify(file: string | undefined): Promise<void> {
  const log = findLog(file);
  if (log) printReview(await reviewLog(log));
}

export async function reviewLog(log: string): Promise<Review> {
  const chain = await verifyChain(readEntries(log));
  const state = chain.intact
    ? `intact, ${counted(chain.entries, 'entry', 'entries')}${chain.entries > 0 ? `, head ${chain.head}` : ''}`
    : `broken at entry ${chain.position}: ${chain.reason}`;
  return { sound: chain.intact, report: `${log}: ${state}` };
}

export async function tail(
  file: string | undefined,
  { lines, json }: { lines: number; json?: boolean },
): Promise<void> {
  const log = findLog(file);
  if (!log) return;
  let last: unknown[] = [];
  for await (const entry of readEntries(log)) {
    if (last.push(entry) >= 2 * lines) last = last.slice(-lines);
  }
  last = last.slice(-lines);
  const width = last.some((entry) => isAuditEntry(entry) && entry.dryRun) ? 'would block'.length : 'monitor'.length;
  for (const entry of last) {
    if (json) console.log(JSON.stringify(entry ?? null));
    else print(oneLine(isAuditEntry(entry) ? describe(entry, width) : '(an entry that cannot be read)'));
  }
}

/** A log that was named must exist. The usual one appears only when a rule first fires. */
function findLog(file: string | undefined): string | undefined {
  const log = file ?? readSettings(process.env, process.cwd()).auditLog;
  if (file || existsSync(log)) return log;
  console.error(`Nothing has been logged in ${log} yet.`);
  return undefined;
}

function describe({ time, decision, dryRun, rules, tool, preview, errors }: AuditEntry, width: number): string {
  const outcome = rules[0]?.action ?? (errors ? 'error' : decision);
  return [
    time,
    (dryRun && decision !== 'allow' ? `would ${outcome}` : outcome).padEnd(width),
    rules.map(({ id }) => id).join(', '),
    tool && `${tool}: ${preview}`,
    errors?.join('; '),
  ]
    .filter(Boolean)
    .join('  ');
}
