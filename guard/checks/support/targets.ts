// Where a command is aimed, as far as its arguments, its variables and the commands around it say.

import type { Command, Reading } from '../../reader';
import type { World } from '../../world';
import { namesProduction, namesRehearsal, namesTests } from './stages';

const TARGET_VARIABLE =
  /(?:URL|URI|DSN|HOST|DATABASE|DB|DB_NAME|PROFILE|CONTEXT|CONFIG|ENV|ENVIRONMENT|STAGE|WORKSPACE|PROJECT|NAMESPACE|SETTINGS_MODULE|TARGET|PGSERVICE)$/;
/** What is loaded from such a file may have come from production, but it goes elsewhere. */
const DATA_FILE = /\.(?:sql|\w*dump|bak|csv|tsv|gz|zip|tar|log|txt|md|jsonl?)$/;
const LONGEST_NAME = 500;

/** Whether an argument names production as a place, and not within a sentence, a query or the name of some data. */
export function isProduction(arg: string): boolean {
  const isName = arg.length <= LONGEST_NAME && (!/\s/.test(arg) || /^(?:host|dbname|service)=|^\$\(/.test(arg));
  return isName && (arg.includes('://') || !DATA_FILE.test(arg)) && namesProduction(arg);
}

/** A variable that the call has set, such as `DATABASE_URL`. It is given by name, as its value may hold a password. */
export function productionVariable({ variables }: Command, ignored?: string): string | undefined {
  return variables
    .names()
    .find((name) => name !== ignored && TARGET_VARIABLE.test(name) && isProduction(variables.get(name)?.text ?? ''));
}

/** Whether it runs on a production host, or inside a wrapper such as `dotenv -e .env.production`. */
export function runsInProduction({ remote, via, name }: Command, { wrappers }: Reading): boolean {
  if (remote && remote.kind !== 'throwaway' && namesProduction(remote.name)) return true;
  if (via.length === 0) return false;
  return wrappers
    .slice(0, 100)
    .some(
      (wrapper) =>
        via.includes(wrapper.name) &&
        wrapper.text.includes(name) &&
        wrapper.options
          .values('--env --environment --env-file -e -f -c --app --context --namespace --config')
          .some(({ text }) => isProduction(text)),
    );
}

/** Whether it points the commands after it at production. */
export function switchesToProduction({ name, argv }: Command): boolean {
  const switches =
    /^(?:source|\.|kubectx|kubens)$/.test(name) || argv.includes('use-context') || argv.includes('set-context');
  return switches && argv.some(isProduction);
}

/** Whether it names a cluster that is not production, whatever its files and namespaces are called. */
export function isOnTrialCluster({ options }: Command): boolean {
  const context = options.value('--context')?.text ?? '';
  return (
    !namesProduction(context) && (namesRehearsal(context) || /^(?:kind-|k3d-|minikube|docker-desktop)/.test(context))
  );
}

/** Whether a command for a cluster names none, while the account's current one is production. */
export function defaultsToProduction({ name, options, variables, remote }: Command, world: World): boolean {
  if (!/^(?:kubectl|oc|helm)$/.test(name) || remote || options.has('--context --kube-context --kubeconfig'))
    return false;
  const file = variables.get('KUBECONFIG')?.text ?? world.env.KUBECONFIG ?? `${world.home}/.kube/config`;
  return namesProduction(/^current-context: *(\S+)/m.exec(world.readText(file) ?? '')?.[1] ?? '');
}

/** Whether every database that it names is named for tests, as `shop_test` is. */
export function usesTestDatabase(command: Command): boolean {
  const names = databasesOf(command);
  // In an address, only the last part is the database: a user called `test` says nothing.
  const isForTests = (name: string): boolean => namesTests(name.replace(/\?.*/, '').replace(/^.*(?:\/|dbname=)/, ''));
  return names.length > 0 && names.every(isForTests) && !command.argv.some(isProduction);
}

function databasesOf({ name, options, variables, declaration }: Command): string[] {
  const named = options.values('--dbname --database');
  if (named.length > 0) return named.map(String);
  if (declaration.sql || /^(?:dropdb|mongosh|mongo)$/.test(name)) return options.operands.slice(0, 1).map(String);
  const url = variables.get('DATABASE_URL');
  return url && !name.endsWith('-cli') ? [url.text] : [];
}
