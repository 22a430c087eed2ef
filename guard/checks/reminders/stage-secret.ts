import { secretAt } from '../../secrets/files';
import { resolvePath } from '../../shell/paths';
import { commandCheck } from '../check';
import { asGit } from '../support/git';

export const stageSecret = commandCheck('stage-secret', 'Adds a file of secrets to git', (command, _reading, world) => {
  const files = asGit(command, 'add')?.options.operands;
  return (
    files?.some((file) => secretAt({ path: resolvePath(command.cwd, file) }, world.home)) &&
    'It stages a file of secrets.'
  );
});
