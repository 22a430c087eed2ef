import type { Command } from '../shell';
import { Options } from '../shell/options';
import { readsOf } from '../shell/readers';
import { commandCheck } from './check';
import { isExposed } from './support/secrets';

const AFTER_SECRETS = /key|token|secret|pass|cred|auth|aws|api|database|db_|stripe|openai|anthropic|^\W*$/i;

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
  return !new Options(sink.args).has('-v --invert-match') && !AFTER_SECRETS.test(readsOf(sink)?.pattern ?? '');
}

export const environmentDump = commandCheck(
  'environment-dump',
  'Prints the whole environment',
  (command) => dumps(command) && isExposed(command, narrows) && 'It prints variables that may hold keys and tokens.',
);
