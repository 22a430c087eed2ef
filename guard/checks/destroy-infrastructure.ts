import type { Operation } from '../programs/operations';
import type { Command } from '../reader';
import { commandCheck } from './check';

const LOSSES: { operation: Operation; loss: string }[] = [
  { operation: 'destroy-cloud-resources', loss: 'cloud resources' },
  { operation: 'destroy-workloads', loss: 'what runs in a cluster' },
  { operation: 'destroy-volumes', loss: 'volumes and their data' },
  { operation: 'destroy-bucket-contents', loss: 'the contents of a bucket' },
  { operation: 'destroy-scheduled-jobs', loss: 'every scheduled job of the account' },
  { operation: 'destroy-repository', loss: 'a repository or a release' },
];

const SEARCH_INDEX = /:9200\/[^/]+\/?$/;
const REPOSITORY = /^(?:https:\/\/api\.github\.com)?\/?repos\/[^/]+\/[^/]+\/?$/;

function destroyedByApi(command: Command): string | undefined {
  if (command.name !== 'gh' && command.name !== 'curl') return undefined;
  const { options } = command;
  if (options.value('-X')?.text.toUpperCase() !== 'DELETE') return undefined;
  if (options.operands.some((operand) => operand.matches(SEARCH_INDEX))) return 'a search index';
  return options.operands.some((operand) => operand.matches(REPOSITORY)) ? 'a repository' : undefined;
}

/** A saved plan is applied, and this call made one that destroys. */
function destroyedByPlan(command: Command, commands: Command[]): string | undefined {
  const destroys =
    command.does('apply-saved-plan') && commands.slice(0, 100).some((other) => other.does('save-destroy-plan'));
  return destroys ? 'cloud resources' : undefined;
}

export const destroyInfrastructure = commandCheck(
  'destroy-infrastructure',
  'Destroys infrastructure, volumes, buckets or repositories',
  (command, { commands }) => {
    const declared = LOSSES.find(({ operation }) => command.does(operation))?.loss;
    const what = declared ?? destroyedByApi(command) ?? destroyedByPlan(command, commands);
    return what && `It destroys ${what}.`;
  },
);
