import type * as z from 'zod';
import { POLICY_LIMITS } from '@/common/limits';
import { asRulesFile } from '@/common/policy/expand';
import { idsOf } from '@/common/policy/labels';
import { MAIN_FIELDS, NETWORK_PACK, NETWORK_RULE_PREFIX, pageOf } from '@/common/policy/names';
import { networkFaults } from '@/guard/network/faults';
import { networkSchema } from '@/guard/network/list';
import { type Fault, rulesFileSchema, type Scope } from '@/guard/rules/schemas';
import { faultsOf, shapeFaults } from '@/guard/rules/shape';
import { invalid } from '../../errors';
import type { Tx } from '../database/client';
import { PLAIN_WORDS } from '../http/schemas';
import { toolRule } from './effective';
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
    parse: (input) => parseWith(approvalsSchema, input),
    faults: approvalFaults,
    scopes: ({ installs, tools }) => [
      ['installs', installs.scope],
      ...tools.map(({ scope }, index): [string, Scope | undefined] => [`tools.${index}`, scope]),
    ],
  },
  network: {
    parse: (input) => parseWith(networkSchema, input),
    faults: async (network) => networkFaults(network),
    scopes: ({ hosts }) => hosts.map(({ scope }, index) => [`hosts.${index}`, scope]),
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
  // A session's guardrails.json can be imported, and its network rules are no part of Guardrails.
  return {
    extends: packs,
    rules: rules.filter(({ id, pack }) => pack !== NETWORK_PACK || !id.startsWith(NETWORK_RULE_PREFIX)),
  };
}

function parseWith<Content>(schema: z.ZodType<Content>, input: unknown): Content {
  refuseFaults(faultsOf(schema.safeParse(input, PLAIN_WORDS).error));
  return schema.parse(input);
}

async function guardrailFaults(guardrails: Guardrails): Promise<Fault[]> {
  if (sizeAsFile(guardrails) > POLICY_LIMITS.rulesBytes)
    return [{ path: 'rules', message: `Together they can hold at most ${POLICY_LIMITS.rulesBytes / 2 ** 20} MB` }];
  return [
    ...guardrails.rules.flatMap(({ id }, index) => {
      const page = pageOf(id);
      return page
        ? { path: `rules.${index}.id`, message: `Ids that start with "${page.prefix}" belong to ${page.title}` }
        : [];
    }),
    ...(await inWorker('findFaults', asRulesFile(guardrails))),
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
  const scopes = VALIDATORS[part].scopes(content);
  const unknown = await unknownIds(
    tx,
    part,
    scopes.flatMap(([, scope]) => idsIn(scope)),
  );
  return scopes.flatMap(([owner, scope]) => {
    const message = scope && scopeMistake(scope, unknown);
    return message ? { path: `${owner}.scope`, message } : [];
  });
}

function scopeMistake({ only, except }: Scope, unknown: Set<string>): string | undefined {
  if (only && idsOf(only).length === 0) return 'Choose at least one project or person';
  if (only && idsOf(only).every((id) => idsOf(except).includes(id))) return 'All that it applies to is also exempt';
  for (const [label, audience] of [
    ['Applies to', only],
    ['Exempt', except],
  ] as const) {
    const names = (kind: 'projects' | 'people'): boolean => audience?.[kind]?.some((id) => unknown.has(id)) ?? false;
    if (names('projects')) return `"${label}" names a project that was deleted, or was never here. Take it out`;
    if (names('people')) return `"${label}" names a person who has no account here. Take them out`;
  }
  return undefined;
}

/** A project that was deleted after a revision named it stops neither later saves nor a return to that revision. */
async function unknownIds(tx: Tx, part: Part, ids: string[]): Promise<Set<string>> {
  const select = { id: true };
  const unknown = new Set(ids);
  for (const { id } of [...(await tx.project.findMany({ select })), ...(await tx.person.findMany({ select }))])
    unknown.delete(id);
  for (const id of unknown) {
    const naming = await tx.policyRevision.findFirst({
      where: { part, content: { contains: JSON.stringify(id) } },
      orderBy: { revision: 'desc' },
      select: { revision: true },
    });
    const savedBefore = naming ? await idsAt(tx, part, naming.revision) : [];
    // One is enough to refuse the save, and each look reads the whole history.
    if (!savedBefore.includes(id)) return new Set([id]);
    for (const saved of savedBefore) unknown.delete(saved);
  }
  return unknown;
}

async function idsAt<P extends Part>(tx: Tx, part: P, revision: number): Promise<string[]> {
  const { content } = await partAt(tx, part, revision);
  return VALIDATORS[part].scopes(content).flatMap(([, scope]) => idsIn(scope));
}

function idsIn({ only, except }: Scope = {}): string[] {
  return [...idsOf(only), ...idsOf(except)];
}
