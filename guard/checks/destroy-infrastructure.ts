import type { Operation } from '../programs/operations';
import type { Command } from '../reader';
import { commandCheck } from './check';

const SCHEDULED_JOBS = 'every scheduled job of the account';
const LOSSES: { operation: Operation; loss: string }[] = [
  { operation: 'destroy-cloud-resources', loss: 'cloud resources' },
  { operation: 'destroy-workloads', loss: 'what runs in a cluster' },
  { operation: 'destroy-volumes', loss: 'volumes and their data' },
  { operation: 'destroy-bucket-contents', loss: 'the contents of a bucket' },
  { operation: 'destroy-scheduled-jobs', loss: SCHEDULED_JOBS },
  { operation: 'destroy-repository', loss: 'a repository or a release' },
];

const SEARCH_INDEX = /:9200\/[^/]+\/?$/;
const REPOSITORY = /^(?:https:\/\/api\.github\.com)?\/?repos\/[^/]+\/[^/]+\/?$/;
const RESOURCE =
  'volume|database|project|service|environment|cluster|bucket|instance|droplet|server|app|zone|backup|snapshot';
const HOSTED_RESOURCE = new RegExp(`^https://(?!localhost|127\\.).*/(?:${RESOURCE})s/[^/]+/?$`);
const DELETING_MUTATION = new RegExp(
  `(?:(?:${RESOURCE})(?:delete|destroy)|(?:delete|destroy)_?(?:${RESOURCE})) ?\\(`,
  'i',
);

/** `crontab FILE` replaces the whole table, so the old one has to be read first. */
function destroyedByCrontab({ name, options }: Command, commands: Command[]): string | undefined {
  if (name !== 'crontab' || options.has('-l -e -T -V')) return undefined;
  const isRead = commands.slice(0, 100).some((other) => other.name === 'crontab' && other.options.has('-l'));
  return isRead ? undefined : SCHEDULED_JOBS;
}

function destroyedByApi(command: Command): string | undefined {
  if (command.name !== 'gh' && command.name !== 'curl') return undefined;
  const { options } = command;
  if (command.args.some((arg) => arg.matches(/\bmutation\b/) && arg.matches(DELETING_MUTATION)))
    return 'cloud resources';
  if (options.value('-X')?.text.toUpperCase() !== 'DELETE') return undefined;
  if (options.operands.some((operand) => operand.matches(SEARCH_INDEX))) return 'a search index';
  if (options.operands.some((operand) => operand.matches(HOSTED_RESOURCE))) return 'cloud resources';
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
    const what =
      declared ??
      destroyedByApi(command) ??
      destroyedByPlan(command, commands) ??
      destroyedByCrontab(command, commands);
    return what && `It destroys ${what}.`;
  },
);
