import { defineCheck, NO_OPTIONS } from '../check';
import { pushesIn } from '../support/pushes';

export const forcePush = defineCheck({
  id: 'force-push',
  title: 'Force-pushes without a lease',
  options: NO_OPTIONS,
  inspect: (reading, _options, world) =>
    pushesIn(reading, world)
      .filter(({ how }) => how === 'force')
      .map(({ subject }) => ({ subject, detail: 'It overwrites whatever others have pushed.' })),
});
