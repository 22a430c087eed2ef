const MAX_WAITING = 10;

/** News for the agent, which it gets with the next result or prompt. */
export class Notices {
  readonly #waiting: string[] = [];
  readonly #sources: (() => string[])[] = [];

  add(text: string): void {
    this.#waiting.push(text);
    if (this.#waiting.length > MAX_WAITING) this.#waiting.shift();
  }

  /** For news that another process leaves. */
  addSource(take: () => string[]): void {
    this.#sources.push(take);
  }

  take(): string[] {
    for (const text of this.#sources.flatMap((take) => take())) this.add(text);
    return this.#waiting.splice(0).map((text) => `agent-guard: ${text}`);
  }
}
