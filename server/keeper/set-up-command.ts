import { existsSync, writeFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { messageOf } from '@/guard/errors';
import type { Checkout } from '../protocol/launch';
import { placeFiles } from '../workspace/secret-files';
import type { SessionRepo } from '../workspace/session-repo';
import type { Recorder } from './recorder';
import type { Reporter } from './reporter';
import type { Status } from './status';
import type { Terminal } from './terminal';

const TIMEOUT_MS = 30 * 60 * 1000;
/** Of the log, the terminal shows the start and the event keeps the end. */
const LOG = { shown: 1_000_000, kept: 16_000, line: 100_000 };
/** The command comes on standard input, so `ps` does not show it. Its errors join its output, in order. */
const BASH = ['bash', '--norc', '-e', '-o', 'pipefail', '-c', 'exec 2>&1; eval "$(cat)"'];

export interface SetUpParts {
  repo: SessionRepo;
  terminal: Terminal;
  recorder: Recorder;
  reporter: Reporter;
  status: Status;
}

/** Gives the checkout the project's files, and runs its set-up command unless that has once succeeded there. */
export async function setUpProject({ files, setUpCommand }: Checkout, parts: SetUpParts): Promise<void> {
  const { repo } = parts;
  const isDue = !existsSync(repo.setUpMark);
  await placeFiles(repo, files, isDue);
  if (!isDue) return;
  if (setUpCommand) await runCommand(setUpCommand, parts);
  writeFileSync(repo.setUpMark, '');
}

async function runCommand(command: string, { repo, terminal, recorder, reporter, status }: SetUpParts): Promise<void> {
  status.set('starting', 'Setting up the project');
  terminal.print('\x1b[2mSetting up the project…\x1b[0m\r\n');
  const begun = performance.now();
  let [log, unfinished, shown, isRunning] = ['', '', 0, true];
  const keep = (lines: string): void => {
    const text = recorder.screenText(stripVTControlCharacters(lines));
    log = (log + text).slice(-LOG.kept);
    shown += text.length;
    if (shown < LOG.shown) terminal.print(text.replaceAll('\n', '\r\n'));
  };
  // Whole lines only, so that no secret is cut in two. A server that the command leaves behind is not heard.
  const onOutput = (output: string): void => {
    if (!isRunning) return;
    unfinished += output;
    const end = unfinished.lastIndexOf('\n') + 1;
    keep(unfinished.slice(0, end));
    unfinished = unfinished.length - end > LOG.line ? '' : unfinished.slice(end);
  };

  const error = await repo
    .shell(['nice', ...BASH], { cwd: repo.workspace, input: command, timeoutMs: TIMEOUT_MS, onOutput })
    .then(
      () => undefined,
      (cause: unknown) => recorder.text(messageOf(cause), 500),
    );
  isRunning = false;
  if (unfinished) keep(`${unfinished}\n`);
  reporter.report({ type: 'set_up', log, error, durationMs: Math.round(performance.now() - begun) });
  if (error) throw new Error(`The project's set-up command failed. ${error} Resume runs it again.`);
}
