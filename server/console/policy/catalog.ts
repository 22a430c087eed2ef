import * as z from 'zod';
import { CHECKS } from '@/guard/checks';
import { BUILT_IN_PACKS, packRules } from '@/guard/rules/expand';
import type { Tx } from '../database/client';
import type { Catalog, OptionSchema } from './schemas';

export async function loadCatalog(tx: Tx): Promise<Catalog> {
  const people = await tx.person.findMany({ orderBy: { name: 'asc' } });
  return {
    packs: BUILT_IN_PACKS.map((pack) => ({ ...pack, rules: [...packRules([pack.name]).values()] })),
    checks: CHECKS.map(({ id, title, options }) => {
      const { properties = {} } = z.toJSONSchema(options, { io: 'input' }) as OptionSchema;
      return { id, title, options: properties };
    }),
    projects: await tx.project.findMany({ orderBy: { name: 'asc' }, select: { id: true, name: true } }),
    people: people.map(({ id, name, removedAt }) => ({ id, name, removed: removedAt !== null })),
  };
}
