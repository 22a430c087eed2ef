import { JOBS, type Jobs } from './jobs';

process.title = 'ag-history';
process.once('disconnect', () => process.exit());
process.once('message', async ({ name, input }: { name: keyof Jobs; input: never }) => {
  const result = await JOBS[name](input, (progress) => process.send?.({ progress }));
  process.send?.({ result });
});
