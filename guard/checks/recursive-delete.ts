import { defineCheck, NO_OPTIONS } from './check';
import { riskyDeletes } from './support/deletes';

export const recursiveDelete = defineCheck({
  id: 'recursive-delete',
  title: 'Deletes a folder outside the workspace, the workspace itself or .git',
  options: NO_OPTIONS,
  inspect: (reading, _options, world) =>
    riskyDeletes(reading, world)
      .filter(({ certain }) => certain)
      .map(({ subject, detail }) => ({ subject, detail })),
});
