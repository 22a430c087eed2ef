import type { HereDoc, Redirection } from 'unbash';
import { recordEffect } from './effects';
import { expandParts, expandText } from './expansion';
import { resolvePath } from './paths';
import type { Frame, Shell } from './state';

const TO_AGENT = /^\/dev\/(?:stdout|stderr|tty|fd\/[12])$/;

/** Reads `body` with its input and output redirected. */
export function withRedirects(
  redirects: readonly Redirection[],
  shell: Shell,
  outer: Frame,
  body: (frame: Frame) => void,
): void {
  const frame = { ...outer };
  const files: { file: string; appends: boolean; capture: { text: string } }[] = [];
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') {
      frame.stdin = heredocText(redirect, shell, outer);
      continue;
    }
    const { operator, descriptor } = redirect;
    const target = redirect.target ? expandText(redirect.target, shell, outer) : '';
    const isStdout = !descriptor || (descriptor.type === 'FileDescriptor' && descriptor.value === 1);
    if (operator === '<<<') {
      frame.stdin = `${target}\n`;
    } else if (operator === '<' || operator === '<>') {
      frame.stdin = readFile(target, shell, outer);
    } else if (operator === '<&' || (operator === '>&' && /^(?:\d+|-)$/.test(target)) || TO_AGENT.test(target)) {
      if (isStdout && /(?:^2|err)$/.test(target)) frame.capture = undefined;
    } else {
      const capture = { text: '' };
      if (isStdout) frame.capture = capture;
      if (target !== '/dev/null') files.push({ file: target, appends: operator.endsWith('>>'), capture });
    }
  }

  const { commands } = shell.trace.reading;
  const before = commands.length;
  const start = files.length > 0 ? { ...shell } : shell;
  body(frame);
  for (const { file, appends, capture } of files) {
    const command = (commands.length > before && commands.at(-1)) || shell.trace.read.parse([':'], start, frame);
    recordEffect({ kind: 'write', path: file, text: capture.text, appends }, command, start);
  }
}

function heredocText({ body, delimiter }: HereDoc, shell: Shell, frame: Frame): string {
  if (delimiter?.quoted) return body.text;
  return body.parts ? expandParts(body.parts, shell, frame) : body.text.replace(/\\([$`\\])/g, '$1');
}

/** `< file` is read as `cat file |`, so that one mechanism follows the contents to where they go. */
export function readFile(file: string, shell: Shell, frame: Frame): string {
  if (file === '/dev/null') return '';
  const cat = shell.trace.read.parse(['cat', resolvePath(shell.cwd, file)], shell, { ...frame, capture: { text: '' } });
  recordEffect({ kind: 'read', path: file }, cat, shell);
  return shell.trace.read.output(cat, shell);
}
