import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import type { Rates } from './cost';

/** Some prices change with the date or the time of day. */
const KEEP_MS = 30 * 60_000;

const answers = new Map<string, Promise<Rates | undefined>>();

/** A model's listed rates, from a process that ends with its answer. */
export function lookUpRates(provider: string, model: string): Promise<Rates | undefined> {
  const question = JSON.stringify({ provider, model });
  const known = answers.get(question);
  if (known) return known;
  const answer = ask(question);
  const forget = (): boolean => answers.delete(question);
  answers.set(question, answer);
  answer.then(() => setTimeout(forget, KEEP_MS).unref(), forget);
  return answer;
}

async function ask(question: string): Promise<Rates | undefined> {
  const program = path.join(import.meta.dirname, 'price-lookup.js');
  const { stdout } = await promisify(execFile)(process.execPath, [program, question], { cwd: '/' });
  return JSON.parse(stdout) ?? undefined;
}
