import type { Command, Reading } from '../reader';
import { McpCall } from '../reader/mcp';
import { baseName } from '../shell/paths';
import { wordsIn, wordsOf } from '../tables';
import type { Finding } from '../types';
import type { World } from '../world';
import { defineCheck, NO_OPTIONS, pathOf } from './check';
import { type Query, queriesIn } from './sql/clients';
import { splitStatements } from './sql/statements';
import { databaseChange } from './support/database-tools';
import { isNamedTemp } from './support/places';
import { namesProduction } from './support/stages';
import {
  defaultsToProduction,
  isOnTrialCluster,
  isProduction,
  productionVariable,
  runsInProduction,
  switchesToProduction,
} from './support/targets';

const CHANGES = `deploy release publish promote rollback migrate migration seed backfill import restore sync push apply
  reset drop destroy delete purge wipe truncate cleanup update upgrade create insert set write restart stop scale`;
/** A script with one of these in its name builds or looks, unless the name has a change in it too. */
const HARMLESS = `build bundle compile precompile assets collectstatic package lint format typecheck check validate verify
  start serve server dev preview plan diff status list show get describe logs log report count health render generate
  analyze dump backup export install help version routes showmigrations`;
const TEST_RUNNERS = 'jest vitest mocha ava pytest tox rspec phpunit pest cypress playwright k6 locust artillery';
const TASK_RUNNERS = 'make just task rake rails';
const SERVICE_MANAGERS = 'systemctl service supervisorctl pm2 docker docker-compose podman';
const SERVICE_CHANGES = 'start stop restart reload disable kill up down rm delete';
const SQL_WRITE =
  /^(?:INSERT|UPDATE|DELETE|MERGE|REPLACE|ALTER|CREATE|DROP|TRUNCATE|GRANT|REVOKE|CALL|DO|REINDEX|VACUUM|\\I)\b|^\\?COPY [^(]\S*(?: ?\([^)]*\))? FROM\b|^(?:WITH|EXPLAIN ANALYZE)\b.*\b(?:INSERT|UPDATE|DELETE)\b/s;
const TOOL_TARGETS = `env environment stage target project projectid projectref database databasename db cluster context
  namespace app appname service host instance connection connectionstring`;

const WRITES = 'It changes something that is named production.';
const TESTS = 'It runs tests against something that is named production.';
const RUNS = 'It runs a script against something that is named production.';

function mayWrite({ sql, dialect }: Query): boolean {
  return sql.startsUnknown || splitStatements(sql.fill('unknown'), dialect).some(({ bare }) => SQL_WRITE.test(bare));
}

function writesOverHttp({ name, options }: Command): boolean {
  if (name !== 'curl') return false;
  const method = options.value('--request')?.text ?? (options.has('--data --data-raw --json --form') ? 'POST' : 'GET');
  // These are sent with POST, and only read.
  const asks =
    options.has('-G --get') || options.operands.some((url) => url.matches(/search|query|graphql|login|token/));
  return /^(?:PUT|PATCH|DELETE)$/i.test(method) || (/^POST$/i.test(method) && !asks);
}

/** Starts or stops a service on such a host, or copies files to one. */
function changesProductionHost({ name, options, remote }: Command): boolean {
  if (name === 'scp' || name === 'rsync') {
    const [, host = '', path = ''] = /^([^/:]+):(.*)/.exec(options.operands.at(-1)?.text ?? '') ?? [];
    return namesProduction(host) && !isNamedTemp(path) && !options.has('-n --list-only');
  }
  if (remote?.kind !== 'host' || !namesProduction(remote.name)) return false;
  const controls =
    wordsOf(SERVICE_MANAGERS).has(name) && options.operands.some(({ text }) => wordsOf(SERVICE_CHANGES).has(text));
  return controls || wordsOf('reboot shutdown poweroff kill pkill killall').has(name);
}

/** The name of the script or task that a command starts, and what it gives it. */
function scriptOf({ launches, name, program, args }: Command): { name: string; args: string[] } | undefined {
  if (launches) return { name: launches.name, args: launches.args.map(String) };
  const isOwn = program.matches(/\.(?:sh|py|rb|[cm]?[jt]s)$|^(?:\.\/|scripts\/|bin\/)/);
  const isRunner = wordsOf(TASK_RUNNERS).has(name) || wordsOf(TEST_RUNNERS).has(name);
  const runsTests = /^(?:go|cargo|mix|dotnet|mvn|gradle)$/.test(name) && args[0]?.text === 'test';
  return isOwn || isRunner || runsTests ? { name: baseName(name), args: args.map(String) } : undefined;
}

function harmOfScript(command: Command, isSurrounded: boolean): string | undefined {
  const script = scriptOf(command);
  if (!script || (command.name === 'make' && command.options.has('-n'))) return undefined;
  const { name, args } = script;
  const task = args.find((arg) => /^[a-z][\w:-]*$/.test(arg)) ?? '';
  const words = wordsIn(`${name} ${task}`);
  const says = (list: string): boolean => words.some((word) => wordsOf(list).has(word));
  if (
    wordsOf(HARMLESS).has(task.split(':').at(-1) ?? '') ||
    wordsOf(HARMLESS).has(name.split(':').at(-1) ?? '') ||
    (says(HARMLESS) && !says(CHANGES))
  )
    return undefined;
  // NODE_ENV and a bare --production mostly choose how code is built, so they count only for what is named as a change.
  if (says(CHANGES))
    return isSurrounded || productionVariable(command) || [name, ...args].some(isProduction) ? RUNS : undefined;

  const isTest = says(`test tests ${TEST_RUNNERS}`);
  const isTarget = (arg: string, index: number): boolean =>
    /:\/\/|^\$|^(?:--)?(?:env|environment|stage|host)=/i.test(arg) ||
    /^--(?:env|environment|stage|host|db|database|profile)$/.test(args[index - 1] ?? '');
  const isAimed =
    isSurrounded ||
    productionVariable(command, 'NODE_ENV') ||
    args.some((arg, index) => isTarget(arg, index) && isProduction(arg));
  if (!isAimed) return undefined;
  return isTest ? TESTS : RUNS;
}

function commandFindings(reading: Reading, world: World): Finding[] {
  const findings: Finding[] = [];
  const writers = new Set(
    queriesIn(reading, world)
      .filter(mayWrite)
      .map(({ command }) => command),
  );
  let switched = false;
  for (const command of reading.commands) {
    const switches = switchesToProduction(command);
    switched ||= switches;
    if (switches || isOnTrialCluster(command)) continue;
    const isSurrounded = switched || runsInProduction(command, reading);
    let detail: string | undefined;
    if (writers.has(command) || databaseChange(command) || command.does('change-service')) {
      const isAimed =
        isSurrounded ||
        command.argv.slice(1).some(isProduction) ||
        productionVariable(command) ||
        defaultsToProduction(command, world);
      if (isAimed) detail = WRITES;
    } else if (changesProductionHost(command)) detail = WRITES;
    else if (writesOverHttp(command)) {
      // Only the host counts: `/products/prod_17` is no stage.
      const hosts = command.options.operands.map(({ text }) => text.replace(/^\w+:\/\//, '').split('/', 1)[0] ?? '');
      if (hosts.some(isProduction)) detail = WRITES;
    } else detail = harmOfScript(command, isSurrounded);
    if (detail) findings.push({ subject: command.text, detail });
  }
  for (const effect of reading.effects) {
    const { kind, remote, path } = effect;
    const isOnHost = remote?.kind === 'host' && namesProduction(remote.name) && !isNamedTemp(path.text);
    if (isOnHost && kind !== 'read' && kind !== 'send' && !path.text.startsWith('/dev/'))
      findings.push({ subject: pathOf(effect), detail: WRITES });
  }
  return findings;
}

export const production = defineCheck({
  id: 'production',
  title: 'Aims a write, a migration, a test run or a script at something that is named production',
  options: NO_OPTIONS,
  inspect(reading, _options, world): Finding[] {
    const { call } = reading;
    const tool = McpCall.of(call);
    if (!tool) return commandFindings(reading, world);
    const queries = queriesIn(reading, world);
    const writes = queries.length > 0 ? queries.some(mayWrite) : tool.does(CHANGES);
    return writes && [call.tool, ...tool.texts(TOOL_TARGETS)].some(isProduction)
      ? [{ subject: call.tool, detail: WRITES }]
      : [];
  },
});
