import { secretAt } from '../../secrets/files';
import { commandCheck } from '../check';
import { asGit } from '../support/git';

export const stageSecret = commandCheck('stage-secret', 'Adds a file of secrets to git', (command, _reading, world) => {
  const files = asGit(command, 'add')?.options.operands;
  return (
    files?.some((file) => secretAt({ path: command.cwd.resolve(file) }, world.home)) && 'It stages a file of secrets.'
  );
});
