// The shell's `getopts`, which hands a script its options one by one.

import { settled } from '../shell/conditions';
import { hasUnknown, unknown } from '../shell/unknown';
import { NEXT_OPTION } from '../shell/variables';
import type { Program } from './program';

export const GETOPTS: Program = {
  changesShell({ args: [letters = '', name = ''] }, shell) {
    const set = (variable: string, value: string): void => {
      shell.variables = shell.variables.with(variable, [value]);
    };
    if (!shell.parameters || shell.parameters.slice(1).some(hasUnknown)) {
      set(name, unknown(`$${name}`));
      return;
    }
    const { options, end } = optionsIn(shell.parameters, letters);
    const next = Number(shell.variables.get(NEXT_OPTION) ?? 0);
    const [letter = '?', value = ''] = options[next] ?? [];
    set(name, letter);
    set('OPTARG', value);
    set('OPTIND', String(end));
    set(NEXT_OPTION, String(next < options.length ? next + 1 : 0));
  },
  tests: ({ args: [, name = ''] }, { variables }) =>
    settled(hasUnknown(variables.get(name) ?? '') ? undefined : variables.get(NEXT_OPTION) !== '0'),
};

function optionsIn(parameters: readonly string[], letters: string): { options: string[][]; end: number } {
  const options: string[][] = [];
  let end = 1;
  while (/^-./.test(parameters[end] ?? '')) {
    const word = parameters[end++] ?? '';
    if (word === '--') break;
    for (const [index, letter] of [...word.slice(1)].entries()) {
      const takesValue = letters.includes(`${letter}:`);
      options.push([letter, takesValue ? word.slice(index + 2) || (parameters[end++] ?? '') : '']);
      if (takesValue) break;
    }
  }
  return { options, end };
}
