const sets = new Map<string, Set<string>>();

/** The words of a constant such as `'-u --user'`, which keeps tables of programs short. */
export function wordsOf(list: string): Set<string> {
  let words = sets.get(list);
  if (!words) {
    words = new Set(list.split(/\s+/).filter(Boolean));
    sets.set(list, words);
  }
  return words;
}

/** A table whose keys list several names each, indexed by single name. */
export function byName<Entry>(table: Record<string, Entry>): Map<string, Entry> {
  return new Map(Object.entries(table).flatMap(([names, entry]) => [...wordsOf(names)].map((name) => [name, entry])));
}

/** Arguments read the way getopt reads them. Lists of options are written as `'-f --force'`. */
export class Options {
  readonly operands: string[] = [];
  /** How many operands came before `--`, if there was one. */
  dashesAt: number | undefined;
  readonly given: { name: string; value?: string }[] = [];

  /** `valued` lists the options that take a value. After `stopAfter` operands, all that is left is an operand. */
  constructor(args: readonly string[], valued = '', stopAfter = Number.POSITIVE_INFINITY) {
    const takesValue = wordsOf(valued);
    for (let index = 0; index < args.length; index++) {
      const arg = args[index] as string;
      if (this.dashesAt !== undefined || this.operands.length >= stopAfter || arg[0] !== '-' || arg === '-') {
        this.operands.push(arg);
      } else if (arg === '--') {
        this.dashesAt = this.operands.length;
      } else if (takesValue.has(arg)) {
        this.given.push({ name: arg, value: args[++index] });
      } else {
        const equals = arg.indexOf('=');
        this.given.push(equals < 0 ? { name: arg } : { name: arg.slice(0, equals), value: arg.slice(equals + 1) });
        if (arg[1] !== '-' && arg.length > 2 && this.readCluster(arg, takesValue, args[index + 1])) index++;
      }
    }
  }

  /** Reads `-xzf`. Returns whether its last option took the next argument. */
  private readCluster(cluster: string, takesValue: Set<string>, next: string | undefined): boolean {
    for (let at = 1; at < Math.min(cluster.length, LONGEST_CLUSTER); at++) {
      const name = `-${cluster[at]}`;
      if (takesValue.has(name)) {
        this.given.push({ name, value: cluster.slice(at + 1) || next });
        return at === cluster.length - 1;
      }
      this.given.push({ name });
    }
    return false;
  }

  has(names: string | undefined): boolean {
    if (!names) return false;
    const wanted = wordsOf(names);
    return this.given.some(({ name, value }) => wanted.has(name) && value !== 'false');
  }

  values(names: string | undefined): string[] {
    const wanted = wordsOf(names ?? '');
    const found: string[] = [];
    for (const { name, value } of this.given) if (value !== undefined && wanted.has(name)) found.push(value);
    return found;
  }

  value(names: string | undefined): string | undefined {
    return this.values(names).at(-1);
  }
}

const LONGEST_CLUSTER = 24;
