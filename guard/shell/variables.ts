import type { Variables } from '../reader/reading';
import { unknown } from './unknown';

/** Variables as a list that is only ever added to, so that a subshell or a command can keep its view for nothing. */
export class Bindings implements Variables<string> {
  static readonly NONE = new Bindings('', [], false, undefined);
  readonly size: number;

  private constructor(
    private readonly name: string,
    private readonly values: readonly string[],
    private readonly exported: boolean,
    private readonly earlier: Bindings | undefined,
  ) {
    this.size = earlier ? earlier.size + 1 : 0;
  }

  with(name: string, values: readonly string[], exported = false): Bindings {
    return new Bindings(name, values, exported || ALWAYS_EXPORTED.has(name) || !!this.find(name)?.exported, this);
  }

  /** What a child process sees. */
  inherited(): Bindings {
    return new Bindings(PROCESS_BOUNDARY, [], false, this);
  }

  get(name: string): string | undefined {
    return this.all(name)?.[0];
  }

  names(): string[] {
    const names = new Set<string>();
    for (let at: Bindings | undefined = this; at; at = at.earlier) names.add(at.name);
    return [...names];
  }

  /** Every element, for an array. */
  all(name: string): readonly string[] | undefined {
    return this.find(name)?.values;
  }

  /** The variables after one of several branches, which all began here. Where they disagree, the value is unknown. */
  merged(branches: Bindings[]): Bindings {
    const latest = new Map<string, Bindings>();
    const disputed = new Set<string>();
    for (const branch of branches) {
      const seen = new Set<string>();
      for (let at: Bindings | undefined = branch; at && at !== this; at = at.earlier) {
        if (seen.has(at.name)) continue;
        seen.add(at.name);
        const other = latest.get(at.name) ?? this.find(at.name);
        if (other && other.values.join(' ') !== at.values.join(' ')) disputed.add(at.name);
        latest.set(at.name, at);
      }
    }
    let result: Bindings = this;
    for (const [name, { values, exported }] of latest) {
      result = result.with(name, disputed.has(name) && name !== 'PATH' ? [unknown(`$${name}`)] : values, exported);
    }
    return result;
  }

  private find(name: string): Bindings | undefined {
    let inParent = false;
    for (let at: Bindings | undefined = this; at; at = at.earlier) {
      if (at.name === name) return inParent && !at.exported ? undefined : at;
      inParent ||= at.name === PROCESS_BOUNDARY;
    }
    return undefined;
  }
}

/** Holds how many options `getopts` has taken. No script can use this name. */
export const NEXT_OPTION = '-getopts';
const PROCESS_BOUNDARY = '=';
const ALWAYS_EXPORTED = new Set(['HOME', 'PATH']);
