import type { Command } from '../reader';
import { commandCheck } from './check';
import { databaseChange } from './support/database-tools';
import { usesTestDatabase } from './support/targets';

/** Frameworks empty the test database all the time. */
function isForTests(command: Command): boolean {
  const { variables, argv } = command;
  const named = ['RAILS_ENV', 'MIX_ENV'].some((name) => variables.get(name)?.text === 'test');
  return named || usesTestDatabase(command) || argv.some((arg) => /^(?:RAILS_ENV=test|--env=test(?:ing)?)$/.test(arg));
}

export const databaseReset = commandCheck(
  'database-reset',
  'Drops or resets a database through an ORM or a command-line tool',
  (command) => databaseChange(command) === 'reset' && !isForTests(command) && 'It throws away the data in a database.',
);
