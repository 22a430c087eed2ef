import type { ApprovedTool } from '@/server/console/policy/schemas';

/** Tool approvals alone decides whether this pack asks, whatever `extends` says. */
export const INSTALLS_PACK = 'tool-installs';
/** Only an owner's approval can carry one out, so no exemption covers it. */
export const SYSTEM_INSTALL = 'system-install';
export const TOOL_RULE_PREFIX = 'approval:';
/** The rules that Settings → Network compiles to. */
export const NETWORK_PACK = 'network';
export const NETWORK_RULE_PREFIX = 'network:';
/** The call that stands for a connection through the gateway. */
export const CONNECT_TOOL = 'Connect';
/** The calls that stand for one ref of a push, and for a write to the git host's API. */
export const PUSH_TOOL = 'Push';
export const GIT_API_TOOL = 'GitApi';

/** Those two hold the command that would do the same, so every rule about shell commands judges them. */
export function holdsCommand(tool: string): boolean {
  return tool === 'Bash' || tool === PUSH_TOOL || tool === GIT_API_TOOL;
}

const OTHER_PAGES = [
  { prefix: TOOL_RULE_PREFIX, title: 'Tool approvals', href: '/settings/tool-approvals' },
  { prefix: NETWORK_RULE_PREFIX, title: 'Network', href: '/settings/network' },
];

/** The page of Settings that a rule comes from, unless that is Guardrails. */
export function pageOf(ruleId: string): (typeof OTHER_PAGES)[number] | undefined {
  return OTHER_PAGES.find(({ prefix }) => ruleId.startsWith(prefix));
}

/** The argument that says most about a call of each common tool. */
export const MAIN_FIELDS: ReadonlyMap<string, string> = new Map([
  ['Bash', 'command'],
  ['Read', 'file_path'],
  ['Write', 'file_path'],
  ['Edit', 'file_path'],
  ['WebFetch', 'url'],
  ['WebSearch', 'query'],
  [CONNECT_TOOL, 'host'],
]);

/** From a server or tool as people write it: `slack`, `mcp__slack`, `mcp__slack__post_message`, or a list. */
export function mcpToolGlob(typed: string): string {
  if (/[,|]/.test(typed)) return (typed.match(/[^,|]*[^,|\s]/g) ?? []).map(mcpToolGlob).join('|');
  const name = typed
    .trim()
    .replace(/^mcp__/, '')
    .replace(/__$/, '')
    .replace(/\s+/g, '_');
  return `mcp__${name.includes('__') ? name : `${name}__*`}`;
}

/** What stands between `mcp__` and `__*`. */
export function mcpServerOf(tool: string): string | undefined {
  return /^mcp__([^|]+)__\*$/.exec(tool)?.[1];
}

export function toolName({ name, tool, pattern }: ApprovedTool): string {
  return name ?? (pattern ? `${tool} ${pattern}` : tool).slice(0, 180);
}

export function toolRuleId(tool: ApprovedTool): string {
  return TOOL_RULE_PREFIX + toolName(tool).replace(/[\s\p{C}]+/gu, '-');
}
