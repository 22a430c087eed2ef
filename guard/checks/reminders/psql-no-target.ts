import { Options } from '../../shell/options';
import { commandCheck } from '../check';

const TARGETS = ['PGHOST', 'PGDATABASE', 'PGSERVICE'];

export const psqlNoTarget = commandCheck(
  'psql-no-target',
  'Runs psql without naming a database',
  (command, _reading, world) => {
    if (command.name !== 'psql' || command.remote) return false;
    const options = new Options(command.args, '-c --command -f --file -U --username -p --port -v -o -F -P -d -h');
    const named =
      options.operands.length > 0 ||
      options.has('-d --dbname -h --host -l --list -V --version') ||
      TARGETS.some((name) => command.variables.get(name) ?? world.env[name]);
    return !named && 'It connects to whichever database is the default.';
  },
);
