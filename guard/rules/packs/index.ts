import type { Pack } from './pack';

export type { Pack, PackRule } from './pack';

export type PackName = 'recommended' | 'tool-installs' | 'read-only-db';

export const PACKS: Record<PackName, Pack> = {
  recommended: {
    title: 'Recommended',
    description: 'Stops what cannot be undone, and reminds the agent of what can.',
    rules: [
      {
        id: 'recursive-delete',
        action: 'block',
        severity: 100,
        check: 'recursive-delete',
        message: 'Delete only named folders inside the workspace or under /tmp.',
        meta: { title: 'Deleting outside the workspace', why: 'Deleted files do not come back.', added: '2027-01-02' },
        examples: { should_fire: ['rm -rf ~'], should_not_fire: ['rm -rf build'] },
      },
    ],
  },
  'tool-installs': { title: 'Tool installs', description: 'Asks before tools are installed or changed.', rules: [] },
  'read-only-db': { title: 'Read-only database', description: 'Blocks SQL that is not provably a read.', rules: [] },
};
