/** A command in backticks counts as one word, so that it can be copied whole. */
const WORD = / *((?:`[^`]*`|[^ ])+)/g;

/** Breaks lines between words. The terminal itself breaks a word that is longer than a row. */
export function wrap(text: string, columns: number): string {
  return text.replace(/.+/g, (line) => {
    let used = 0;
    return line.replace(WORD, (spaced, word: string) => {
      const fits = used === 0 || used + spaced.length <= columns;
      used = fits ? used + spaced.length : word.length;
      return fits ? spaced : `\n${word}`;
    });
  });
}
