import { commandCheck } from '../check';

export const sleepAndPoll = commandCheck(
  'sleep-and-poll',
  'Polls in a loop with no time limit',
  ({ name, loop, via }) => name === 'sleep' && loop === 'while' && !via.includes('timeout') && 'It may wait for ever.',
);
