import { compilePolicy, judge } from '@/guard/engine';
import { messageOf } from '@/guard/errors';
import { withNetworkRules } from '@/guard/network';
import { localWorld } from '@/guard/world';
import { Dialer } from '../gateway/dialer';
import { ProxySettings } from '../gateway/proxy';
import type { KeeperStart } from '../protocol/launch';
import type { Ending } from '../protocol/reports';
import type { Snapshot } from '../protocol/snapshot';
import { storedFor } from '../sandbox/home';
import { SharedLogins } from '../sandbox/logins';
import { killProcesses, markedAs, ownedBy } from '../supervisor/processes';
import { gitThrough } from '../workspace/checkpoints/git';
import { SessionRepo } from '../workspace/session-repo';
import { BypassDialogs } from './bypass-dialogs';
import { CallLog } from './call-log';
import { Gate } from './gate';
import { openGit, prepareGit } from './git/open';
import { Holds } from './holds';
import { HookLiveness } from './hook-liveness';
import { answerHooks } from './hooks';
import { watchLimits } from './limits';
import { Link } from './link';
import { listenForModels, serveModels } from './models';
import { openNetwork } from './network/open';
import { Notices } from './notices';
import { Pause } from './pause';
import { servePreviews } from './previews';
import { Recorder } from './recorder';
import { Reporter } from './reporter';
import { Requests } from './requests';
import { ResumePoint } from './resume-point';
import { serveCommands } from './rewind/commands';
import { Rewind } from './rewind/rewind';
import type { Opened } from './set-up';
import { Shells } from './shells';
import { startAgent } from './start-agent';
import { Status } from './status';
import { reportScreens, serveViewers } from './viewers';
import { Waivers } from './waivers';
import { signalAgent, watchHook } from './watch-hook';

const DRAIN_MS = 2000;
const SAMPLE_COMMAND = 'cd "$PWD" && git log -1 | grep -n x > /tmp/log; npm test 2>&1 | tail; cat *.md; rm -f a.o';

/** Runs as the account, from the drop until the session ends. */
export async function runSession(start: KeeperStart, opened: Opened): Promise<void> {
  const { launch } = start;
  const { paths, program, sandbox, terminal } = opened;
  const { adapter } = program;
  const { home, workspace } = program.launch;
  const snapshot: Snapshot = JSON.parse(launch.snapshot);
  snapshot.rules = withNetworkRules(snapshot.rules);
  const modelListener = await listenForModels(start, sandbox);
  const gitWay = await prepareGit(start, opened);
  const env = {
    ...start.environment,
    ...gitWay.variables,
    ...launch.variables,
    ...modelListener?.variables,
    PATH: `${paths.bin}:${launch.variables.PATH ?? start.environment.PATH}`,
    TERM: 'xterm-256color',
    GUARDRAILS_FILE: paths.snapshot,
  };
  const dialer = new Dialer(new ProxySettings(start.environment, launch.variables));
  const shell = sandbox.shell(env);

  const link = new Link(opened.consoleSocket, launch);
  const reporter = new Reporter(opened.journal, link);
  const recorder = new Recorder(launch.secrets, snapshot.rules);
  const log = new CallLog(recorder, reporter);
  const waivers = new Waivers();
  const status = new Status(reporter);
  const pause = new Pause(status, (name) => signalAgent(start, name));
  const liveness = new HookLiveness({ reporter, recorder, pause });
  const resumePoint = new ResumePoint(program, reporter);
  terminal.on('title', (title) => resumePoint.titled(title));
  const dialogs = new BypassDialogs(program, terminal);
  const holds = new Holds(link, reporter, status, snapshot.approvalWaitSeconds * 1000);
  const requests = new Requests({ holds, link, recorder, status, folderKnown: adapter.reportsFolder });
  const notices = new Notices();
  const { store, personsHome } = storedFor(start.sandbox);
  const repo = new SessionRepo(shell, start.account.home, launch.folder, store, personsHome);
  const world = localWorld({
    workspace,
    home,
    env,
    protectedPaths: [paths.snapshot, paths.wiring, paths.run],
    isSandboxed: start.sandbox.backEnd === 'namespaces' && start.sandbox.mounts.home !== 'person',
    run: sandbox.runSync,
  });
  const rewind = new Rewind({
    ...{ workspace, world, notices, recorder, reporter },
    root: repo.storedWorkspace,
    folder: store,
    git: gitThrough(repo),
    leaveOut: launch.checkout?.leaveOut,
    quotaMb: start.checkpointQuotaMb,
  });
  const policy = compilePolicy(snapshot);
  const deciding = { policy, world, dryRun: launch.dryRun, notices, requests, waivers };
  const gateway =
    sandbox.ownNetwork &&
    openNetwork(start, sandbox.ownNetwork, { ...deciding, dialer, recorder, reporter, running: rewind.running });
  const network = gateway?.gate;
  const models =
    modelListener &&
    serveModels(start, modelListener.server, { dialer, network: gateway, link, pause, recorder, reporter });
  const git = openGit(start, gitWay, { ...deciding, ...opened, dialer, env, link, log, network, repo });
  const gate = new Gate({ ...deciding, adapter, git, log, network, rewind });
  // Node compiles code on first use, which would make the agent's first call take ten times as long as the rest.
  setImmediate(() => {
    const call = { tool: 'Bash', input: { command: SAMPLE_COMMAND }, cwd: workspace };
    judge(call, policy, world);
    recorder.call(call);
  });

  answerHooks(opened.hookServer, {
    adapter,
    workspace,
    dialogs,
    gate,
    git,
    log,
    liveness,
    network,
    notices,
    recorder,
    reporter,
    requests,
    resumePoint,
    rewind,
    status,
  });
  serveCommands(opened.commandServer, { rewind, recorder, reporter });
  serveViewers(terminal, link, recorder);
  servePreviews(start, sandbox, link);
  const shells = new Shells({ link, sandbox, recorder, env, home, workspace });
  reportScreens(terminal, reporter, recorder);
  reporter.report({ type: 'started', account: start.account.name, namespaces: start.namespaces });
  link.on('secrets', ({ secrets }) => recorder.setSecrets(secrets));
  link.on('allow', ({ fingerprint }) => waivers.allowDespiteDeny(fingerprint));
  link.on('clear_waivers', () => {
    waivers.clear();
    network?.hostRequests.forgetApprovals();
  });
  watchLimits(start, { ...opened, log, notices, pause, recorder, reporter });
  void watchHook(program, terminal, liveness);
  // A bug in the keeper must not end the agent's work.
  process.on('uncaughtException', (error) => log.fault(`The keeper hit a fault: ${messageOf(error)}`));

  const logins = new SharedLogins(home, personsHome);
  const ending = await new Promise<Ending>((end) => {
    link.on('stop', ({ reason }) => end({ state: 'stopped', reason }));
    if (launch.shellOnly) shells.on('last_exited', () => end({ state: 'stopped', reason: 'The shell exited.' }));
    terminal.on('exit', (code) =>
      end(
        code === 0
          ? { state: 'stopped', reason: 'The agent exited.' }
          : { state: 'failed', reason: `The agent exited with code ${code}.` },
      ),
    );
    Promise.resolve(gateway?.opened)
      .then(() =>
        startAgent(start, { ...opened, env, git, network, repo, logins, rewind, recorder, reporter, status, liveness }),
      )
      .catch((error: unknown) =>
        end({ state: 'failed', reason: recorder.text([messageOf(error), ...notices.take()].join('\n'), 2000) }),
      );
  });
  logins.sync();
  models?.flush();
  gateway?.traffic.flush();
  reporter.report({ type: 'ended', ending, screen: recorder.screen(await terminal.screen({ scrollback: true })) });
  if (reporter.flush().inMemory) await stayToDeliverReports(start, link);
  await reporter.drain(DRAIN_MS);
}

/** The supervisor would kill the agent and the keeper together, and with the keeper the reports in its memory. */
async function stayToDeliverReports({ launch, account }: KeeperStart, link: Link): Promise<void> {
  const [inSession, isOurs] = [markedAs(launch.sessionId), ownedBy(account.uid)];
  await killProcesses((pid) => pid !== process.pid && inSession(pid) && isOurs(pid));
  const tell = (): void => link.send({ type: 'lingering' });
  link.on('stop', tell);
  tell();
}
