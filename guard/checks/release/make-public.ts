import { commandCheck } from '../check';

export const makePublic = commandCheck(
  'make-public',
  'Opens a repository, a bucket, a database or a port to everyone',
  (command) => command.does('make-public') && 'It makes something public.',
);
