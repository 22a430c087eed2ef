import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { RULE_LIMITS, type RulesFile, rulesFileSchema } from './schemas';
import { describeFault, shapeFaults } from './shape';

export class RulesFileError extends Error {}

/** Throws a `RulesFileError` that names the line or the fields at fault. `findFaults` checks the rest. */
export function parseRulesFile(text: string): RulesFile {
  const json = parseRulesJson(text);
  const faults = shapeFaults(json);
  if (faults.length > 0) throw new RulesFileError(faults.map(describeFault).join('\n'));
  return rulesFileSchema.parse(json);
}

/** Only the syntax: JSON, in which comments and trailing commas are allowed. */
export function parseRulesJson(text: string): unknown {
  if (Buffer.byteLength(text) > RULE_LIMITS.fileBytes) {
    throw new RulesFileError(`A rules file can be at most ${RULE_LIMITS.fileBytes / 2 ** 20} MB`);
  }
  if (text.includes('\0')) throw new RulesFileError('The file is not UTF-8 text. Save it as UTF-8');
  if (text.trim() === '') throw new RulesFileError('The file is empty. The least it can hold is {"rules": []}');
  const errors: ParseError[] = [];
  let json: unknown;
  try {
    json = parse(text.replace(/^\uFEFF/, ' '), errors, { allowTrailingComma: true });
  } catch {
    throw new RulesFileError('The file is nested too deeply');
  }
  if (errors[0]) throw new RulesFileError(describeSyntaxError(text, errors[0]));
  return json;
}

function describeSyntaxError(text: string, { error, offset }: ParseError): string {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  const code = printParseErrorCode(error);
  const words = code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
  const hint = code === 'InvalidEscapeCharacter' ? String.raw` (in JSON, a regex's \s is written \\s)` : '';
  return `Syntax error on line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}: ${words}${hint}`;
}
