import type { Command } from '../reader';
import { commandCheck } from './check';
import { databaseChange } from './support/database-tools';

/** Frameworks empty the test database all the time. */
function isForTests({ variables, argv }: Command): boolean {
  const named = ['RAILS_ENV', 'MIX_ENV'].some((name) => variables.get(name)?.text === 'test');
  return named || argv.some((arg) => /^(?:RAILS_ENV=test|--env=test(?:ing)?)$/.test(arg));
}

export const databaseReset = commandCheck(
  'database-reset',
  'Drops or resets a database through an ORM or a command-line tool',
  (command) => databaseChange(command) === 'reset' && !isForTests(command) && 'It throws away the data in a database.',
);
