import type { NewValue, Secrecy } from '@/server/console/vault/schemas';

/** One kind of stored value: how it is asked for, stored and removed. */
export interface ValueKind {
  noun: string;
  nameLabel: string;
  namePlaceholder: string;
  valueLabel: string;
  valueHint?: string;
  multiline?: boolean;
  /** The only names that there are. */
  choices?: { name: string; label: string }[];
  store(name: string, value: NewValue): Promise<unknown>;
  /** Absent where every value is a secret. */
  mark?(name: string, secrecy: Secrecy): Promise<unknown>;
  remove(name: string): Promise<unknown>;
}

export const VARIABLE_WORDS = {
  noun: 'variable',
  nameLabel: 'Name',
  namePlaceholder: 'NPM_TOKEN',
  valueLabel: 'Value',
};
