import { RULE_LIMITS } from '@/common/limits';
import { messageOf } from '../errors';
import { parseJsonc } from '../jsonc';

export class RulesFileError extends Error {}

/** Checks the size and the syntax, and throws a `RulesFileError` that names the line. `findFaults` checks the rest. */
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
