import { POLICY_LIMITS } from '@/common/limits';
import { MAIN_FIELDS, TOOL_RULE_PREFIX } from '@/common/policy/names';
import { type Fault, rulesFileSchema, type Scope } from '@/guard/rules/schemas';
import { faultsOf, shapeFaults } from '@/guard/rules/shape';
import { invalid } from '../../errors';
import type { Tx } from '../database/client';
import { PLAIN_WORDS } from '../http/schemas';
import { toolRule, withInstallsPack } from './effective';
import { partAt } from './revisions';
import { type Approvals, approvalsSchema, type Guardrails, type Part, type Policy } from './schemas';
import { inWorker } from './worker';

const MAX_FAULTS = 200;

export function refuseFaults(faults: Fault[]): void {
  if (faults.length > 0) throw invalid(...faults.slice(0, MAX_FAULTS));
}

interface Validator<Content> {
  /** Refuses what has the wrong shape. */
  parse(input: unknown): Content;
  faults(content: Content): Promise<Fault[]>;
  /** Each scope, with the path of what has it. */
  scopes(content: Content): [path: string, scope: Scope | undefined][];
}

const VALIDATORS: { [P in Part]: Validator<Policy[P]> } = {
  guardrails: {
    parse: parseGuardrails,
    faults: guardrailFaults,
    scopes: ({ rules }) => rules.map(({ scope }, index) => [`rules.${index}`, scope]),
  },
  approvals: {
    parse: parseApprovals,
    faults: approvalFaults,
    scopes: ({ installs, tools }) => [
      ['installs', installs.scope],
      ...tools.map(({ scope }, index): [string, Scope | undefined] => [`tools.${index}`, scope]),
    ],
  },
};

export function parsePart<P extends Part>(part: P, input: unknown): Policy[P] {
  return VALIDATORS[part].parse(input);
}

/** All that keeps a part from being saved, each at its field. */
export async function faultsIn<P extends Part>(tx: Tx, part: P, content: Policy[P]): Promise<Fault[]> {
  return [...(await VALIDATORS[part].faults(content)), ...(await scopeFaults(tx, part, content))].slice(0, MAX_FAULTS);
}

function parseGuardrails(input: unknown): Guardrails {
  refuseFaults(shapeFaults(input));
  const { extends: packs = [], rules } = rulesFileSchema.parse(input);
  if (rules.length > POLICY_LIMITS.rules)
    throw invalid({ path: 'rules', message: `At most ${POLICY_LIMITS.rules} rules` });
  return { extends: packs, rules };
}

function parseApprovals(input: unknown): Approvals {
  refuseFaults(faultsOf(approvalsSchema.safeParse(input, PLAIN_WORDS).error));
  return approvalsSchema.parse(input);
}

async function guardrailFaults(guardrails: Guardrails): Promise<Fault[]> {
  if (sizeAsFile(guardrails) > POLICY_LIMITS.rulesBytes)
    return [{ path: 'rules', message: `Together they can hold at most ${POLICY_LIMITS.rulesBytes / 2 ** 20} MB` }];
  const message = `Ids that start with "${TOOL_RULE_PREFIX}" belong to Tool approvals`;
  return [
    ...guardrails.rules.flatMap(({ id }, index) =>
      id.startsWith(TOOL_RULE_PREFIX) ? { path: `rules.${index}.id`, message } : [],
    ),
    ...(await inWorker('findFaults', withInstallsPack(guardrails))),
  ];
}

function sizeAsFile(guardrails: Guardrails): number {
  try {
    return Buffer.byteLength(JSON.stringify(guardrails, null, 2));
  } catch {
    throw invalid({ path: 'rules', message: 'A rule is nested too deeply' });
  }
}

async function approvalFaults({ tools }: Approvals): Promise<Fault[]> {
  const ofRules = await inWorker('findFaults', { rules: tools.map(toolRule) });
  return [
    ...tools.flatMap(({ tool, pattern, field }, index) =>
      pattern && !field && !MAIN_FIELDS.has(tool)
        ? { path: `tools.${index}.field`, message: 'Name the argument that the pattern is for' }
        : [],
    ),
    ...ofRules.map(({ path, message }) => {
      const [, index, field] = path.split('.');
      if (field === 'id') return { path: `tools.${index}.name`, message: 'Another tool in the list has this name' };
      return { path: `tools.${index}.${field === 'any' ? 'pattern' : field}`, message };
    }),
  ];
}

/** A scope that names nothing real would switch its rule off in silence. */
async function scopeFaults<P extends Part>(tx: Tx, part: P, content: Policy[P]): Promise<Fault[]> {
  const { scopes } = VALIDATORS[part];
  const select = { id: true };
  const existing = [...(await tx.project.findMany({ select })), ...(await tx.person.findMany({ select }))];
  // A project that was removed after a rule named it does not stand in the way of later saves.
  const savedBefore = scopes((await partAt(tx, part)).content).flatMap(([, scope]) => idsIn(scope));
  const known = new Set([...existing.map(({ id }) => id), ...savedBefore]);
  return scopes(content).flatMap(([owner, scope]) => {
    const path = `${owner}.scope`;
    if (scope?.only && idsIn({ only: scope.only }).length === 0)
      return { path, message: 'Choose at least one project or person' };
    const unknown = idsIn(scope).find((id) => !known.has(id));
    return unknown ? { path, message: `No project or person here has the id "${unknown}"` } : [];
  });
}

function idsIn({ only, except }: Scope = {}): string[] {
  return [only, except].flatMap(({ projects = [], people = [] } = {}) => [...projects, ...people]);
}
