import { messageOf } from '../errors';
import { parseJsonc } from '../jsonc';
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

/** Checks only the size and the syntax. */
export function parseRulesJson(text: string): unknown {
  assertFileSize(Buffer.byteLength(text));
  if (text.trim() === '') throw new RulesFileError('The file is empty. The least it can hold is {"rules": []}');
  try {
    return parseJsonc(text);
  } catch (error) {
    throw new RulesFileError(messageOf(error));
  }
}

export function assertFileSize(bytes: number): void {
  if (bytes > RULE_LIMITS.fileBytes)
    throw new RulesFileError(`A rules file can be at most ${RULE_LIMITS.fileBytes / 2 ** 20} MB`);
}
