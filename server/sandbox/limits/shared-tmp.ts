import { lstatSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '@/guard/errors';

const FOLDERS = ['/tmp', '/var/tmp'];
/** The longest wait between two looks at a session, and a little more. */
const NEW_MS = 1500;

/**
 * Without namespaces a session shares /tmp with everyone. What its account creates there while it is at work is
 * taken to be its own, so two busy sessions of one person can both be charged with the same file.
 */
export class SharedTmp {
  readonly #claimed = new Set<string>();
  readonly #changedAt = new Map<string, number>();

  constructor(private readonly uid: number) {}

  get paths(): string[] {
    for (const file of this.#claimed) if (!attempt(() => lstatSync(file))) this.#claimed.delete(file);
    return [...this.#claimed];
  }

  claimNew(): void {
    for (const folder of FOLDERS) {
      const changedAt = attempt(() => lstatSync(folder).mtimeMs) ?? 0;
      if (changedAt === (this.#changedAt.get(folder) ?? 0)) continue;
      this.#changedAt.set(folder, changedAt);
      for (const file of readdirSync(folder).map((name) => path.join(folder, name))) {
        const stats = attempt(() => lstatSync(file));
        if (stats?.uid === this.uid && Date.now() - stats.birthtimeMs < NEW_MS) this.#claimed.add(file);
      }
    }
  }
}
