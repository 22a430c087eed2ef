import { asRulesFile } from '@/common/policy/expand';
import {
  INSTALLS_PACK,
  MAIN_FIELDS,
  mcpServerOf,
  mcpToolGlob,
  SYSTEM_INSTALL,
  toolName,
  toolRuleId,
} from '@/common/policy/names';
import { networkRules } from '@/guard/network/rules';
import { expandRules, packRules } from '@/guard/rules/expand';
import type { ExpandedRule, Scope } from '@/guard/rules/schemas';
import type { ApprovedTool, Policy } from './schemas';

export interface ScopeTarget {
  personId: string | null;
  projectId: string | null;
  readOnlyDb?: boolean;
}

/** The rules that decide one person's calls in one project. For nobody in particular, scopes are ignored. */
export function effectiveRules({ guardrails, approvals, network }: Policy, target?: ScopeTarget): ExpandedRule[] {
  const { installs, tools } = approvals;
  const applies = (scope: Scope = {}): boolean => !target || isInScope(scope, target);
  const asksBeforeInstalls = installs.enabled && applies(installs.scope);
  const overrides = new Map(guardrails.rules.map((rule) => [rule.id, rule]));

  const governed = expandRules(asRulesFile(guardrails)).flatMap((rule): ExpandedRule[] => {
    if (rule.id === SYSTEM_INSTALL) return [{ ...rule, decidedBy: 'owners' }];
    // An exemption from asking does not lift a rule that Guardrails has given another action.
    if (rule.pack !== INSTALLS_PACK || rule.action !== 'ask') return [rule];
    return asksBeforeInstalls ? [{ ...rule, decidedBy: overrides.get(rule.id)?.decidedBy ?? installs.decidedBy }] : [];
  });
  const chosen = [...governed, ...tools.map(toolRule)].filter((rule) => rule.enabled !== false && applies(rule.scope));
  const forced = packRules(target?.readOnlyDb ? ['read-only-db'] : []);
  const ofNetwork = networkRules({ ...network, hosts: network.hosts.filter(({ scope }) => applies(scope)) });
  const taken = new Set([...forced.keys(), ...ofNetwork.map(({ id }) => id)]);
  return [...chosen.filter(({ id }) => !taken.has(id)), ...forced.values(), ...ofNetwork].map(
    ({ scope, examples, enabled, ...rule }) => rule,
  );
}

export function toolRule(approved: ApprovedTool): ExpandedRule {
  const { tool, pattern, field = MAIN_FIELDS.get(tool) ?? 'command', decidedBy, scope } = approved;
  const title = toolName(approved);
  const server = mcpServerOf(tool);
  const readsCommands = tool === 'Bash' && field === 'command';
  return {
    id: toolRuleId(approved),
    action: 'ask',
    tool: server?.startsWith('mcp__') ? mcpToolGlob(server) : tool,
    ...(pattern && { any: [pattern], ...(readsCommands ? { match: 'commands' } : { field }) }),
    decidedBy,
    scope,
    message: `"${title}" needs a person's approval.`,
    meta: { title, why: 'It is listed in Settings → Tool approvals.' },
  };
}

/** Each list names sessions: those in any of its projects, and those of any of its people. */
export function isInScope({ only, except }: Scope, { personId, projectId }: ScopeTarget): boolean {
  const names = ({ people = [], projects = [] }: Scope['only'] = {}): boolean =>
    people.some((id) => id === personId) || projects.some((id) => id === projectId);
  return (!only || names(only)) && !names(except);
}
