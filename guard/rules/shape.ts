import type * as z from 'zod';
import { isRecord } from '../json';
import { type Fault, rulesFileSchema } from './schemas';

/** Where a value departs from the file format. */
export function shapeFaults(file: unknown): Fault[] {
  if (!isRecord(file) || !('rules' in file || 'extends' in file)) {
    return [{ path: '', message: 'Expected an object with "rules", "extends" or both' }];
  }
  return faultsOf(rulesFileSchema.safeParse(file).error);
}

export function faultsOf(error: z.ZodError | undefined, ...under: string[]): Fault[] {
  return (error?.issues ?? []).flatMap((issue) => {
    const path = [...under, ...issue.path.map(String)];
    if (issue.code !== 'unrecognized_keys') return [{ path: path.join('.'), message: issue.message }];
    return issue.keys.map((key) => ({ path: [...path, key].join('.'), message: `There is no field "${key}" here` }));
  });
}

export function describeFault({ path, message }: Fault): string {
  return path ? `${path}: ${message}` : message;
}
