// Library calls, as the shell commands that do the same.

import { unknown } from '../../shell/unknown';
import { byName } from '../../tables';
import { EXECUTE_SQL } from '../databases';
import type { Call, Result } from './evaluate';

/** A command's arguments, or a shell script. */
type Equivalent = string[] | string | undefined;

const CALLS = byName<(call: Call, script: string) => Equivalent>({
  'rmtree rm_rf rm_r remove_tree remove_dir rimraf rimrafSync removeSync emptyDirSync': ({ args }, script) =>
    // In a longer script, a folder that cannot be worked out is nearly always one that the script made.
    onPath(['rm', '-r'], args[0] ?? (script.trim().includes('\n') ? undefined : unknown('(a folder)'))),
  'rm rmSync rmdir rmdirSync': ({ args, source }) =>
    onPath(source.includes('recursive') ? ['rm', '-r'] : ['rm'], args[0]),
  'remove unlink unlinkSync': ({ args, owner, receiver }) =>
    onPath(['rm'], receiver ?? (/^(?:os|fs|File|\(\))$/.test(owner) ? args[0] : undefined)),
  'open openSync': ({ args, receiver }) => {
    const [file, mode] = receiver ? [receiver, args[0]] : args;
    if (typeof mode !== 'string' || !/^[wax>]|\+/.test(mode)) return onPath(['cat'], file);
    return onPath(/^(?:w|>(?!>))/.test(mode) ? ['tee'] : ['tee', '-a'], file);
  },
  'readFile readFileSync file_get_contents readfile readTextFileSync': ({ args }) => onPath(['cat'], args[0]),
  dotenv_values: ({ args }) => onPath(['cat'], args[0] ?? '.env'),
  'read_text read_bytes': ({ receiver }) => onPath(['cat'], receiver),
  'read readlines': ({ args, owner }) => (owner === 'File' ? onPath(['cat'], args[0]) : undefined),
  'writeFile writeFileSync': ({ args }) => onPath(['tee'], args[0]),
  file_put_contents: ({ args, source }) => onPath(source.includes('FILE_APPEND') ? ['tee', '-a'] : ['tee'], args[0]),
  'appendFile appendFileSync': ({ args }) => onPath(['tee', '-a'], args[0]),
  'write_text write_bytes': ({ receiver }) => onPath(['tee'], receiver),
  write: ({ args, owner }) => (owner === 'File' ? onPath(['tee'], args[0]) : undefined),
  'copy copy2 copyfile copyFileSync move rename renameSync': ({ args: [from, to], owner }) =>
    /^(?:shutil|os|fs|\(\))$/.test(owner) && typeof from === 'string' ? onPath(['cp', from], to) : undefined,
  chdir: ({ args }) => onPath(['cd'], args[0] ?? unknown('(a folder)')),
  'system popen execSync shell_exec getoutput getstatusoutput check_call check_output Popen': ({ args }) => args[0],
  'run call': ({ args, owner }) => (/^(?:subprocess|sp)$/.test(owner) ? args[0] : undefined),
  exec: ({ args, owner }, script) =>
    /^(?:cp|child_process|\(\)|)$/.test(owner) && script.includes('child_process') ? args[0] : undefined,
  sync: ({ args }, script) => (script.includes('rimraf') ? onPath(['rm', '-r'], args[0]) : undefined),
  'spawn spawnSync execFile execFileSync': ({ args: [program, list] }) =>
    typeof program === 'string' && Array.isArray(list) ? [program, ...list] : program,
});

const SQL_CALLS =
  /^(?:execute(?:many|script)?|exec|query|run|prepare|raw|sql|statement|exec_driver_sql|\$(?:execute|query)Raw(?:Unsafe)?)$/;
const SQL_START =
  /^\s*(?:select|insert|update|delete|drop|truncate|alter|create|with|replace|merge|grant|begin|pragma)\b/i;

export function equivalentOf(call: Call, script: string, usesDatabase: boolean): Equivalent {
  const [first] = call.args;
  if (usesDatabase && SQL_CALLS.test(call.name)) {
    if (typeof first === 'string' && SQL_START.test(first)) return [EXECUTE_SQL, first];
    if (/^(?:execute|query)/.test(call.name))
      return [EXECUTE_SQL, typeof first === 'string' ? first : unknown('(a value)')];
  }
  return CALLS.get(call.name)?.(call, script);
}

function onPath(argv: string[], file: Result): Equivalent {
  return file === undefined ? undefined : [...argv, '--', ...[file].flat()];
}
