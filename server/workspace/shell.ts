import type { RunOptions } from '../run';

/** Runs a program as the account, in the account's environment plus `options.env`. */
export type Shell = (command: string[], options?: Partial<RunOptions>) => Promise<string>;
