import { createHmac, randomBytes } from 'node:crypto';
import { sortedJson } from '@/guard/json';
import type { Hit, ToolCall } from '@/guard/types';
import type { CallState } from './decide';

const KEY = randomBytes(32);

/**
 * Names one exact call and, given its hits, the scripts that it runs as they are now.
 * Keyed, so that a stored fingerprint gives no way to guess a password in the command.
 */
export function fingerprintOf({ tool, input, cwd }: ToolCall, hits: Hit[] = []): string {
  // A model words its description of a command differently each time.
  const what = tool === 'Bash' ? { ...input, description: '' } : input;
  return createHmac('sha256', KEY)
    .update(sortedJson([tool, what, cwd, scriptsOf(hits)]))
    .digest('hex');
}

export function scriptsOf(hits: Hit[]): string {
  return hits.find(({ scripts }) => scripts)?.scripts ?? '';
}

/** The exact calls that people have let through for the rest of the run. */
export class Waivers {
  readonly #approved = new Set<string>();
  readonly #allowedDespiteDeny = new Set<string>();

  approve(fingerprint: string): void {
    this.#approved.add(fingerprint);
  }

  allowDespiteDeny(fingerprint: string): void {
    this.#allowedDespiteDeny.add(fingerprint);
  }

  clear(): void {
    this.#approved.clear();
    this.#allowedDespiteDeny.clear();
  }

  of(call: ToolCall, hits?: Hit[]): Pick<CallState, 'approvedEarlier' | 'allowedByOwner'> {
    // Hashing a large call takes time, and most sessions have no waivers.
    const fingerprint = this.#approved.size + this.#allowedDespiteDeny.size > 0 ? fingerprintOf(call, hits) : '';
    return {
      approvedEarlier: this.#approved.has(fingerprint),
      allowedByOwner: this.#allowedDespiteDeny.has(fingerprint),
    };
  }
}
