import type { Command } from '../reader';
import { findsSecrets } from '../secrets/names';
import { commandCheck } from './check';
import { isExposed } from './support/exposure';

function dumps(command: Command): boolean {
  const { name, remote } = command;
  if (!/^(?:env|printenv|set|export|declare|typeset)$/.test(name) || remote?.kind === 'throwaway') return false;
  if (name === 'set') return command.args.length === 0;
  const { options } = command;
  return (
    options.operands.every((operand) => name === 'env' && operand.matches(/=/)) && !options.has('-i -f -F --version')
  );
}

/** A search for something other than secrets. */
function narrows(sink: Command): boolean {
  if (!/^(?:e?grep|rg)$/.test(sink.name)) return false;
  const pattern = sink.filter?.pattern.fill() ?? '';
  return !sink.options.has('--invert-match') && /\w/.test(pattern) && !findsSecrets(pattern);
}

export const environmentDump = commandCheck(
  'environment-dump',
  'Prints the whole environment',
  (command) => dumps(command) && isExposed(command, narrows) && 'It prints variables that may hold keys and tokens.',
);
