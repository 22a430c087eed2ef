import { describeLimitReached, formatMb } from '@/common/session-limits';
import { messageOf } from '@/guard/errors';
import type { KeeperStart } from '../protocol/launch';
import type { LimitReached } from '../protocol/limits';
import { storedFor } from '../sandbox/home';
import { CliFinder } from '../sandbox/limits/cli';
import { SharedTmp } from '../sandbox/limits/shared-tmp';
import { LimitWatcher } from '../sandbox/limits/watcher';
import { markedAs, ownedBy } from '../supervisor/processes';
import type { CallLog } from './call-log';
import type { Notices } from './notices';
import type { Pause } from './pause';
import type { Recorder } from './recorder';
import type { Reporter } from './reporter';
import type { Opened } from './set-up';

/** A loop that restarts its hog would otherwise fill Activity. */
const REPEAT_AFTER_MS = 10_000;
const CLEAN_UP =
  'Find what is large with `du`, and delete what you do not need. If the files go on growing, you will be paused.';
const ADVICE: Record<LimitReached['resource'], string> = {
  memory: 'Do the work in smaller pieces or with fewer jobs at once, and end servers that you no longer need.',
  processes: 'Look for a loop that starts processes without end, or run fewer jobs at once.',
  disk: CLEAN_UP,
  free_disk: CLEAN_UP,
};

interface LimitParts extends Opened {
  log: CallLog;
  notices: Notices;
  pause: Pause;
  recorder: Recorder;
  reporter: Reporter;
}

/** Holds the session to its limits, and tells its agent and its person when it reaches one. */
export function watchLimits({ sandbox }: KeeperStart, parts: LimitParts): void {
  const { id, account, backEnd, limits, controlGroup } = sandbox;
  const { paths, program, terminal, log, notices, pause, recorder, reporter } = parts;
  const { checkout, sessionsHome } = storedFor(sandbox);
  const [inSession, isOurs] = [markedAs(id), ownedBy(account.uid)];
  const cli = new CliFinder(() => terminal.device, program.command.at(-1) ?? '');
  let last = { text: '', at: 0 };
  const isNews = (text: string): boolean => {
    if (text === last.text && performance.now() - last.at < REPEAT_AFTER_MS) return false;
    last = { text, at: performance.now() };
    return true;
  };

  const watcher = new LimitWatcher({
    limits,
    controlGroup,
    disk: paths.folder,
    folders: [checkout, sessionsHome, paths.tmp],
    sharedTmp: backEnd === 'account' ? new SharedTmp(account.uid) : undefined,
    belongs: (pid) => pid !== process.pid && inSession(pid) && isOurs(pid),
    findEssential: (all) => [
      ...cli.find(all),
      ...all.filter(({ name, parent }) => parent === process.pid || name === 'ag-sandbox'),
    ],
    onReached(raw) {
      const reached = { ...raw, killed: raw.killed.map((name) => recorder.text(name)) };
      if (reached.paused) pause.set('limit', true);
      const text = describeLimitReached(reached);
      notices.add(`${text} ${ADVICE[reached.resource]} If the work needs more, say so: only a person can give it.`);
      if (isNews(text) || reached.paused) reporter.report({ type: 'limit_reached', reached });
    },
    onCleared() {
      pause.set('limit', false);
      reporter.report({ type: 'limit_cleared' });
    },
    onFault: (error) => log.fault(`The session’s limits could not be checked: ${messageOf(error)}`),
  });

  reporter.report({ type: 'limits', limits });
  parts.hookServer.on('connection', () => watcher.expectWork());
  void watcher.start().then((isOverLimit) => {
    if (isOverLimit) notices.add(`The session’s files are over its limit of ${formatMb(limits.diskMb)}. ${CLEAN_UP}`);
  });
}
