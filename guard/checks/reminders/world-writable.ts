import { commandCheck } from '../check';

export const worldWritable = commandCheck(
  'world-writable',
  'Lets every account write to a file',
  (command) =>
    command.name === 'chmod' &&
    command.argv.some((arg) => /^(?:0?(?:777|666)|(?:a|o|ugo|go)[+=]r?wx?)$/.test(arg)) &&
    'Any account could then change it.',
);
