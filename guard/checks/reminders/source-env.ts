import { commandCheck } from '../check';
import { loadsEnvFile } from '../support/exposure';

export const sourceEnv = commandCheck(
  'source-env',
  'Loads a .env file into the shell',
  (command) => loadsEnvFile(command) && 'It hands every secret in the file to each later command.',
);
