import type { Command } from '../../reader';
import { commandCheck } from '../check';
import { namesProduction, namesRehearsal } from '../support/stages';

function isRehearsal({ argv }: Command): boolean {
  const names = argv.slice(1).filter((arg) => !/^--[\w-]+$/.test(arg));
  return names.some(namesRehearsal) && !argv.some(namesProduction);
}

export const deploy = commandCheck(
  'deploy',
  'Deploys to a live site or service, and names no stage such as staging',
  (command) => command.does('deploy') && !isRehearsal(command) && 'It deploys to what may be production.',
);
