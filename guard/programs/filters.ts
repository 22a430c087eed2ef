// What a program that is declared with `filters` does with its files.

import type { Parsed } from '../reader/reading';
import type { Touch } from '../shell/effects';
import type { RawCommand } from '../shell/state';
import type { TextFilter } from './program';
import { archive, each, edits } from './touches';

const NOT_A_FILE = /^(?:-$|\/dev\/(?:std|tty|fd))/;
const MOST_GLOBS = 20;
const LONGEST_PATTERN = 200;

export interface Filtering {
  /** With none, it treats its input so. */
  files: string[];
  recursive: boolean;
  /** What becomes of the contents. */
  use: 'printed' | 'rewritten' | 'counted' | { savedTo: string };
  pattern: string;
}

export function filteringOf({ declaration: { filters }, options }: Parsed<string>): Filtering | undefined {
  if (!filters || (filters.onlyWith && !options.has(filters.onlyWith))) return undefined;
  // BSD sed takes an empty suffix after -i.
  const operands = options.has(filters.inPlace) ? options.operands.filter(Boolean) : options.operands;
  const patternFirst = filters.patternUnless !== undefined && !options.has(filters.patternUnless);
  const pattern = patternFirst ? (operands[0] ?? '') : options.values('-e -E').join('|');
  const recursive = filters.recursive === true || options.has(filters.recursive);
  const globs = recursive ? options.values(filters.include).filter((glob) => glob[0] !== '!') : [];
  const files = searched(patternFirst ? operands.slice(1) : operands, globs);

  const savedTo = filters.output === true ? files.length === 2 && files[1] : options.value(filters.output);
  if (savedTo && !NOT_A_FILE.test(savedTo)) {
    return { files: filters.output === true ? files.slice(0, 1) : files, recursive, pattern, use: { savedTo } };
  }
  return { files, recursive, pattern, use: useOf(filters, options, pattern) };
}

function searched(roots: string[], globs: string[]): string[] {
  if (globs.length === 0) return roots;
  return (roots.length > 0 ? roots : ['.']).flatMap((root) =>
    globs.slice(0, MOST_GLOBS).map((glob) => `${root}/**/${glob}`),
  );
}

function useOf(filters: TextFilter, options: RawCommand['options'], pattern: string): Filtering['use'] {
  if (options.has(filters.inPlace)) return 'rewritten';
  const hidesValues = pattern.length <= LONGEST_PATTERN && filters.hidesValues?.(options, pattern);
  return hidesValues || options.has(filters.quiet) ? 'counted' : 'printed';
}

export function filterEffects(command: RawCommand): Touch[] | undefined {
  const filtering = filteringOf(command);
  if (!filtering) return undefined;
  const { files, recursive, use } = filtering;
  if (use === 'counted') return [];
  if (use === 'printed') return each('read', files, recursive);
  if (use === 'rewritten') return edits(files, recursive);
  return files.length > 0 ? archive(use.savedTo, files) : [{ kind: 'write', path: use.savedTo, text: command.stdin }];
}
