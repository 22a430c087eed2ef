import type { Pack } from './pack';
import { READ_ONLY_DB } from './read-only-db';
import { RECOMMENDED } from './recommended';
import { RELEASE } from './release';
import { TOOL_INSTALLS } from './tool-installs';

export type { Pack, PackRule } from './pack';

export type PackName = 'recommended' | 'release' | 'tool-installs' | 'read-only-db';

export const PACKS: Record<PackName, Pack> = {
  recommended: RECOMMENDED,
  release: RELEASE,
  'tool-installs': TOOL_INSTALLS,
  'read-only-db': READ_ONLY_DB,
};
