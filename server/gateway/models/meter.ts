import { JSONParser } from '@streamparser/json';
import { type Fields, fieldsOf, isRecord, tryJson } from '@/guard/json';
import type { TokenCounts } from '../../protocol/models';
import { Lines } from './lines';
import { READ_FIELDS, type UsageFormat } from './usage-formats';

/** Without `alt=sse`, Gemini streams an array of replies. */
const JSON_PATHS = { '{': '$.', '[': '$.*.' };

export interface Measured extends TokenCounts {
  model?: string;
  incomplete?: true;
}

/** Reads one reply's usage as the reply goes by. It keeps no more of it than one event, or one JSON value. */
export class Meter {
  #model?: string;
  #usage?: Fields;
  #isFinal = false;
  #parse?: (chunk: Buffer) => void;

  constructor(private readonly format: UsageFormat) {}

  add(chunk: Buffer): void {
    // Not every server that speaks these APIs labels its replies.
    const first = this.#parse ? undefined : chunk.toString('latin1').trimStart()[0];
    if (first) this.#parse = first === '{' || first === '[' ? this.#jsonParser(JSON_PATHS[first]) : this.#eventParser();
    this.#parse?.(chunk);
  }

  get measured(): Measured {
    const isComplete = this.#isFinal && this.#usage;
    return { model: this.#model, ...this.format.count(this.#usage ?? {}), ...(!isComplete && { incomplete: true }) };
  }

  #read(message: unknown): void {
    const { model, usage, isFinal = false } = this.format.read(fieldsOf(message));
    this.#model = model || this.#model;
    this.#isFinal ||= isFinal;
    if (!isRecord(usage)) return;
    const given = Object.entries(usage).filter(([, value]) => value !== null);
    this.#usage = { ...this.#usage, ...Object.fromEntries(given) };
  }

  #jsonParser(root: string): (chunk: Buffer) => void {
    const paths = READ_FIELDS.map((field) => root + field);
    const parser = new JSONParser({ paths, keepStack: false, stringBufferSize: 64 * 1024 });
    let isBroken = false;
    parser.onValue = ({ key, value }) => this.#read({ [String(key)]: value });
    parser.onEnd = () => {
      this.#isFinal = true;
    };
    parser.onError = () => {
      isBroken = true;
    };
    return (chunk) => {
      if (!isBroken && !parser.isEnded) parser.write(chunk);
    };
  }

  /** These APIs put each server-sent event's JSON on one line. Most are pieces of text, and are not parsed. */
  #eventParser(): (chunk: Buffer) => void {
    const lines = new Lines();
    return (chunk) => {
      for (const line of lines.add(chunk))
        if (line.startsWith('data:') && /"(usage|finishReason)/.test(line)) this.#read(tryJson(line.slice(5)));
    };
  }
}
