import type { Check } from './check';
import { recursiveDelete } from './recursive-delete';

export type { Check } from './check';

export const CHECKS: readonly Check[] = [recursiveDelete];
