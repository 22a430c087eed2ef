import { commandCheck } from '../check';

const TARGETS = ['PGHOST', 'PGDATABASE', 'PGSERVICE'];

export const psqlNoTarget = commandCheck(
  'psql-no-target',
  'Runs psql without naming a database',
  (command, _reading, world) => {
    if (command.name !== 'psql' || command.remote) return false;
    const { options } = command;
    const named =
      options.operands.length > 0 ||
      options.has('--dbname --host --list --version') ||
      TARGETS.some((name) => command.variables.get(name)?.text ?? world.env[name]);
    return !named && 'It connects to whichever database is the default.';
  },
);
