import { spawnSync } from 'node:child_process';

const ENDS_TOO_SOON =
  /^bash: line \d+: (syntax error: unexpected end of file|unexpected EOF|unexpected token `EOF'|warning: here-document)/m;
const HEREDOC_END = /^bash: line \d+: warning: here-document .*?\(wanted `(.*)'\)$/m;

/** A command that goes on in the next line. Inside a heredoc, no line before `heredocEnd` can finish it. */
export interface Unfinished {
  heredocEnd?: string;
}

/** Bash itself is asked, since it is what will run the command. */
export function unfinished(command: string): Unfinished | undefined {
  // A last backslash joins the next line, unless it is escaped or in a comment: just where a quote would open nothing.
  const input = `${command.replace(/\\$/, '"')}\n`;
  const env = { LC_ALL: 'C' } as unknown as NodeJS.ProcessEnv;
  const { stderr } = spawnSync('/bin/bash', ['--norc', '-n'], { argv0: 'bash', input, env, encoding: 'utf8' });
  return ENDS_TOO_SOON.test(stderr) ? { heredocEnd: HEREDOC_END.exec(stderr)?.[1] } : undefined;
}
