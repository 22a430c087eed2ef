import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { BRANCH_PREFIX } from '@/guard/git-host/calls';

/** The session's branch, and those that it has created on the server. A resumed session still knows them. */
export class OwnBranches {
  readonly #file: string;
  readonly #created = new Set<string>();

  /** `store` is the folder of its checkpoints, which is outside its sandbox. */
  constructor(
    store: string,
    public branch: string,
  ) {
    this.#file = path.join(store, 'own-branches');
    const lines = existsSync(this.#file) ? readFileSync(this.#file, 'utf8').split('\n') : [];
    for (const line of lines) this.#apply(line);
  }

  has(ref: string): boolean {
    return ref === BRANCH_PREFIX + this.branch || this.#created.has(ref);
  }

  created(ref: string): void {
    if (ref.startsWith(BRANCH_PREFIX)) this.#record(`+${ref}`);
  }

  /** Someone else may take its name. */
  deleted(ref: string): void {
    if (this.#created.has(ref)) this.#record(`-${ref}`);
  }

  #record(line: string): void {
    this.#apply(line);
    appendFileSync(this.#file, `${line}\n`);
  }

  #apply(line: string): void {
    if (line.startsWith('+')) this.#created.add(line.slice(1));
    else this.#created.delete(line.slice(1));
  }
}
