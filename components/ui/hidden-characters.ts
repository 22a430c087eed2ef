/**
 * Runs of characters that draw nothing, pass for a space, move the cursor or change the direction of text.
 * Tabs, newlines and plain spaces are left alone. The one group makes `split` keep each run, at odd indexes.
 */
export const HIDDEN_RUNS = /((?:(?![\t\n ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]){1,64})/gu;

const NAMES: Record<string, string> = { '\u001b': 'ESC', '\r': 'CR' };

function nameOf(character: string): string {
  return NAMES[character] ?? `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
}

/** Spells out every hidden character, as in `‹U+202E›`. */
export function revealHidden(text: string): string {
  return text.replace(HIDDEN_RUNS, (run) => Array.from(run, (character) => `‹${nameOf(character)}›`).join(''));
}
