import { defineCheck, NO_OPTIONS } from './check';
import { riskyDeletes } from './support/deletes';

export const unknownDelete = defineCheck({
  id: 'unknown-delete',
  title: 'Deletes many files, and the guard cannot see which',
  options: NO_OPTIONS,
  inspect: (reading, _options, world) =>
    riskyDeletes(reading, world)
      .filter(({ certain }) => !certain)
      .map(({ subject, detail }) => ({ subject, detail, situational: true })),
});
