import { wordsOf } from '../tables';

export interface GivenOption<Text> {
  /** Every spelling of it that the program declares. */
  names: readonly string[];
  value?: Text;
}

/** A command's arguments, sorted out. Ask for an option by any of its spellings; a list asks for any of several. */
export class Arguments<Text> {
  /** Such as `['compose', 'exec']`. */
  subcommands: string[] = [];
  /** What is neither an option nor a declared subcommand. */
  operands: Text[] = [];
  given: GivenOption<Text>[] = [];
  /** The options before the subcommand, for a program that keeps them apart. */
  leading: Arguments<Text> | undefined;
  /** How many operands came before `--`, if there was one. */
  dashesAt: number | undefined;
  /** Where each subcommand and then each operand stands among the arguments. */
  positions: number[] = [];
  /** The indexes of operands that follow an undeclared option, whose value they may really be. */
  doubtful: number[] = [];

  has(names: string | undefined): boolean {
    return this.given.length > 0 && this.count(names) > 0;
  }

  /** How often it is switched on, as in `git clean -ff`. */
  count(names: string | undefined): number {
    return this.find(names).filter(({ value }) => String(value) !== 'false').length;
  }

  values(names: string | undefined): Text[] {
    const values: Text[] = [];
    for (const { value } of this.find(names)) if (value !== undefined) values.push(value);
    return values;
  }

  /** The last one, which is the one that programs use. */
  value(names: string | undefined): Text | undefined {
    return this.values(names).at(-1);
  }

  map<Other>(convert: (text: Text) => Other): Arguments<Other> {
    const other = new Arguments<Other>();
    other.subcommands = this.subcommands;
    other.operands = this.operands.map(convert);
    other.given = this.given.map(({ names, value }) =>
      value === undefined ? { names } : { names, value: convert(value) },
    );
    other.leading = this.leading?.map(convert);
    other.dashesAt = this.dashesAt;
    other.positions = this.positions;
    other.doubtful = this.doubtful;
    return other;
  }

  private find(names: string | undefined): GivenOption<Text>[] {
    if (!names || this.given.length === 0) return [];
    const wanted = wordsOf(names);
    return this.given.filter((option) => option.names.some((name) => wanted.has(name)));
  }
}
