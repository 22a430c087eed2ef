import { McpCall } from '../reader/mcp';
import type { Finding } from '../types';
import { defineCheck, NO_OPTIONS } from './check';

const DESTRUCTIVE = `delete destroy drop purge wipe erase truncate terminate remove rm reset revoke flush flushall flushdb
  prune uninstall deprovision teardown`;
/** What is put back in a moment, or is only the state of a tool. */
const SLIGHT = `label labels reaction assignee assignees reviewer reviewers watcher breakpoint breakpoints pending drag
  browser playwright puppeteer cache`;

export const destructiveTool = defineCheck({
  id: 'destructive-tool',
  title: 'Calls an MCP tool whose name says that it deletes or resets something',
  options: NO_OPTIONS,
  inspect({ call, effects }): Finding[] {
    const tool = McpCall.of(call);
    const verb = tool?.does(DESTRUCTIVE);
    // Files on this machine are judged as they are for `rm`.
    if (!verb || tool?.isAbout(SLIGHT) || effects.some(({ kind }) => kind === 'delete')) return [];
    return [{ subject: call.tool, detail: `It asks an MCP server to ${verb} something.` }];
  },
});
