import { isSecretVariable } from '../../secrets/names';
import { tokensIn } from '../../secrets/shapes';
import type { Finding } from '../../types';
import { defineCheck, NO_OPTIONS } from '../check';

const IN_ARGUMENT =
  /^--(?:password|token|api-key)=.{6}|^Authorization: *(?:Bearer|token|Basic) +\S{20}|:\/\/[^\s:/@]{1,64}:[^\s@/]{6,200}@(?!localhost|127\.)/i;
/** A path to a key is not the key. */
const ASSIGNMENT = /\b(\w{1,100})=['"]?(?![~.]?\/|\S{1,200}\.(?:json|pem)\b)[^\s'"$`]{8}/g;
const SCANNED_LENGTH = 4000;

export const inlineSecret = defineCheck({
  id: 'inline-secret',
  title: 'Has a password or token typed into the command',
  options: NO_OPTIONS,
  inspect({ commands, call }): Finding[] {
    const [first] = commands;
    if (!first) return [];
    // Later lines are mostly files and scripts being written, and those are not the command.
    const [line = ''] = String(call.input.command).slice(0, SCANNED_LENGTH).split('\n', 1);
    const typed = commands.find(
      ({ name, args }) =>
        !/^(?:e?grep|rg|sed|echo)$/.test(name) &&
        args.some(({ known = '' }) => known.length > 12 && known.length < SCANNED_LENGTH && IN_ARGUMENT.test(known)),
    );
    const assigned =
      [...line.matchAll(ASSIGNMENT)].some(([, name = '']) => isSecretVariable(name)) &&
      !/^(?:e?grep|rg|sed)$/.test(first.name);
    if (!typed && !assigned && tokensIn(line).length === 0) return [];
    // The subject is shown and stored, so it names only the program.
    return [{ subject: (typed ?? first).name, detail: 'A secret is typed into the command.' }];
  },
});
