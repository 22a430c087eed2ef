import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';

/** JSON as people write it, with comments and trailing commas. A syntax error names its line. */
export function parseJsonc(text: string): unknown {
  if (/[\0\uFFFD]/.test(text)) throw new SyntaxError('The file is not UTF-8 text. Save it as UTF-8');
  const errors: ParseError[] = [];
  let json: unknown;
  try {
    json = parse(text.replace(/^\uFEFF/, ' '), errors, { allowTrailingComma: true });
  } catch {
    throw new SyntaxError('The file is nested too deeply');
  }
  if (errors[0]) throw new SyntaxError(describeSyntaxError(text, errors[0]));
  return json;
}

function describeSyntaxError(text: string, { error, offset }: ParseError): string {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  const code = printParseErrorCode(error);
  const words = code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
  const hint = code === 'InvalidEscapeCharacter' ? String.raw` (in JSON, a regex's \s is written \\s)` : '';
  return `Syntax error on line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}: ${words}${hint}`;
}
