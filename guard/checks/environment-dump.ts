import { findsSecrets } from '../secrets/names';
import type { Command } from '../shell';
import { Options } from '../shell/options';
import { readsOf } from '../shell/readers';
import { commandCheck } from './check';
import { isExposed } from './support/exposure';

function dumps({ name, args, remote }: Command): boolean {
  if (!/^(?:env|printenv|set|export|declare|typeset)$/.test(name) || remote?.kind === 'throwaway') return false;
  if (name === 'set') return args.length === 0;
  const options = new Options(args, '-u');
  return (
    options.operands.every((operand) => name === 'env' && operand.includes('=')) && !options.has('-i -f -F --version')
  );
}

/** A search for something other than secrets. */
function narrows(sink: Command): boolean {
  if (!/^(?:e?grep|rg)$/.test(sink.name)) return false;
  const pattern = readsOf(sink)?.pattern ?? '';
  return !new Options(sink.args).has('-v --invert-match') && /\w/.test(pattern) && !findsSecrets(pattern);
}

export const environmentDump = commandCheck(
  'environment-dump',
  'Prints the whole environment',
  (command) => dumps(command) && isExposed(command, narrows) && 'It prints variables that may hold keys and tokens.',
);
