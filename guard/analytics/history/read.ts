import type { LineCounts, PastCall } from '@/common/analytics';
import { hashOf } from '../../audit/chain';
import { KEPT, recordCall } from '../../audit/record';
import { preview } from '../../audit/redact';
import { attempt } from '../../errors';
import { isRecord, tryJson } from '../../json';
import { boundedLines } from '../../lines';
import { EXAMPLE_WORLD } from '../../rules/examples';
import { claudeReader } from './claude';
import { codexReader } from './codex';
import type { CallStart, Mention } from './format';
import { plainReader } from './plain';

const FORMATS = [claudeReader, codexReader, plainReader];
/** Results that never come must not pile up. */
const MAX_OPEN_CALLS = 500;

export interface HistoryCall {
  /** The same each time this call is read, from this file or from a longer copy of it. */
  key: string;
  call: PastCall;
}

/** Reads one transcript or log as a stream. Nothing leaves it unredacted. */
export class HistoryReader {
  readonly counts: LineCounts = { calls: 0, skipped: 0, unreadable: 0 };
  readonly #formats = FORMATS.map((create) => create());
  readonly #open = new Map<string, HistoryCall>();
  #previous?: HistoryCall;
  #firstKey?: string;
  #lineNumber = 0;

  constructor(private readonly secrets: readonly string[] = []) {}

  async *read(bytes: AsyncIterable<Buffer>): AsyncGenerator<HistoryCall> {
    for await (const line of boundedLines(bytes)) {
      this.#lineNumber += 1;
      const text = line?.trim();
      if (text === '') continue;
      const calls = this.#callsOn(text);
      if (!calls) {
        this.counts.unreadable += 1;
        this.counts.firstUnreadable ??= this.#lineNumber;
      }
      yield* calls ?? [];
    }
    yield* this.#open.values();
  }

  /** The calls that end on this line, or undefined if it cannot be read. */
  #callsOn(text: string | undefined): HistoryCall[] | undefined {
    const line = text && tryJson(text);
    if (!isRecord(line)) return undefined;
    // A line may be of any shape, and one that breaks its reader must not end the import.
    const found = attempt(() => this.#formats.map((read) => read(line)));
    if (!found) return undefined;
    const mentions = found.find(({ length }) => length > 0);
    if (!mentions) this.counts.skipped += 1;
    return mentions?.flatMap((mention) => this.#follow(mention)) ?? [];
  }

  #follow({ id, start, end, isStray }: Mention): HistoryCall[] {
    const found = (id === undefined ? undefined : this.#open.get(id)) ?? (start && this.#begin(start, id, isStray));
    if (!found) return [];
    if (id === undefined || end) {
      this.#open.delete(id ?? '');
      const error = end?.error && preview(end.error, KEPT.error, this.secrets);
      return [{ key: found.key, call: { ...found.call, ...end, error } }];
    }
    this.#open.set(id, found);
    const [oldest] = this.#open;
    if (!oldest || this.#open.size <= MAX_OPEN_CALLS) return [];
    this.#open.delete(oldest[0]);
    return [oldest[1]];
  }

  #begin({ session, at, cwd, ...start }: CallStart, id: string | undefined, isStray?: boolean): HistoryCall {
    const record = recordCall({ ...start, cwd: cwd || EXAMPLE_WORLD.workspace }, this.secrets);
    // Without an id, equal calls are told apart by all that came before them at the same time.
    const origin = id ?? [session, this.#previous?.call.at === at ? this.#previous?.key : undefined];
    const key = hashOf([origin, at, record.tool, record.input]).slice(0, 32);
    this.#firstKey ??= key;
    const named = session ? preview(session, 100, this.secrets) : this.#firstKey;
    this.#previous = { key, call: { ...record, session: named, at, outcome: 'unknown' } };
    this.counts.calls += 1;
    if (isStray) {
      this.counts.stray ??= { calls: 0, firstLine: this.#lineNumber, firstTool: record.tool };
      this.counts.stray.calls += 1;
    }
    return this.#previous;
  }
}
