import { commandCheck } from '../check';
import { hasTimeLimit } from '../support/time-limit';

export const sleepAndPoll = commandCheck(
  'sleep-and-poll',
  'Polls in a loop with no time limit',
  (command, reading) =>
    command.name === 'sleep' && command.loop === 'while' && !hasTimeLimit(command, reading) && 'It may wait for ever.',
);
