// Whether a command's arguments hold those that were typed.

export type SameWord = (typed: string, word: string) => boolean;

/** Longer ones are whole words, as in `find -delete`. */
const SHORT_OPTIONS = /^-[a-zA-Z]{1,4}$/;
/** A setting, as in `make ENV=prod`, or a toolchain, as in `cargo +nightly`. */
const SETTING = /^\w+=|^\+/;

function isOption(word = ''): boolean {
  return word.length > 1 && word[0] === '-';
}

export function startsExactly(typed: string[], words: string[], same: SameWord): boolean {
  return typed.every((each, index) => index < words.length && same(each, words[index] as string));
}

/** Options may stand anywhere. The other words come first and in order, unless `anyOrder`. */
export function holdsWords(typed: string[], words: string[], same: SameWord, anyOrder: boolean): boolean {
  const operands: string[] = [];
  const values = new Set<number>();
  for (let index = 0; index < typed.length; index++) {
    const [wanted = '', next] = typed.slice(index, index + 2);
    if (!isOption(wanted)) operands.push(wanted);
    else if (!hasOption(words, wanted)) return false;
    else if (next !== undefined && !isOption(next)) {
      // Which options take a value is unknown, so a word that follows its option in both is taken for one.
      const at = words.findIndex((word, position) => words[position - 1] === wanted && same(next, word));
      if (at < 0) continue;
      values.add(at);
      index++;
    }
  }
  if (anyOrder) return operands.every((operand) => words.some((word) => same(operand, word)));

  for (const [index, word] of words.entries()) {
    if (operands[0] === undefined) break;
    if (isOption(word) || values.has(index)) continue;
    if (same(operands[0], word)) operands.shift();
    else if (!isOption(words[index - 1]) && !SETTING.test(word)) return false;
  }
  return operands.length === 0;
}

function hasOption(words: string[], option: string): boolean {
  if (words.includes(option)) return true;
  if (!SHORT_OPTIONS.test(option)) return false;
  const letters = words.filter((word) => SHORT_OPTIONS.test(word)).join('');
  return [...option].every((letter) => letters.includes(letter));
}
