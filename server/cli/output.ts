/** Makes control and direction-changing characters visible, so that an agent's text cannot drive the terminal. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

export function print(...lines: string[]): void {
  console.log(printable(lines.join('\n')));
}

export function oneLine(text: string): string {
  return text.replaceAll('\n', '\\n');
}

/** The result of checking something, in words. */
export interface Review {
  sound: boolean;
  report: string;
}

/** One that is not sound makes the command fail. */
export function printReview({ sound, report }: Review): void {
  print(`${sound ? '✓' : '✗'} ${report}`);
  if (!sound) process.exitCode = 1;
}
