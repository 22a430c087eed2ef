import { constants, getPriority, setPriority } from 'node:os';
import { JOBS, type Jobs } from './jobs';

process.title = 'ag-history';
// Hooks and pages come first.
setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
process.once('disconnect', () => process.exit());
process.once('message', async ({ name, input }: { name: keyof Jobs; input: never }) => {
  const result = await JOBS[name](input, (progress) => process.send?.({ progress }));
  process.send?.({ result });
});
