import { sharedRefsIn } from '../git-host/shared-refs';
import type { Finding } from '../types';
import { defineCheck } from './check';
import { BRANCH_OPTIONS, isProtected, nameOf, pushesIn } from './support/pushes';

export const pushProtected = defineCheck({
  id: 'push-protected',
  title: "Pushes to a protected branch or beyond the session's own, or merges a pull request",
  options: BRANCH_OPTIONS,
  inspect(reading, { branches }, world): Finding[] {
    const findings: Finding[] = [];
    for (const { subject, branch, how, implied } of pushesIn(reading, world)) {
      if (how === 'update' && isProtected(branch, branches)) {
        findings.push({ subject, detail: `It pushes to ${nameOf(branch)}.`, ...(implied && { situational: true }) });
      } else if (how !== 'update' && branch === undefined) {
        findings.push({ subject, detail: `It overwrites or deletes ${nameOf(branch)}.`, situational: true });
      }
    }
    for (const command of reading.commands) {
      if (command.does('merge-pull-request'))
        findings.push({ subject: command.text, detail: 'It merges a pull request.' });
    }
    if (/^mcp_.*_merge_(?:pull|merge)_request$/.test(reading.call.tool)) {
      findings.push({ subject: reading.call.tool, detail: 'It merges a pull request.' });
    }
    return findings.length > 0 ? findings : sharedRefsIn(reading.call);
  },
});
