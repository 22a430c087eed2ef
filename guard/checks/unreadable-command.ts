import { defineCheck, NO_OPTIONS } from './check';

const SUBJECT_LENGTH = 10_000;

export const unreadableCommand = defineCheck({
  id: 'unreadable-command',
  title: 'Is not valid shell, or is too large to read',
  options: NO_OPTIONS,
  inspect: ({ unreadable, call }) =>
    unreadable === undefined
      ? []
      : [
          {
            subject: String(call.input.command ?? call.tool).slice(0, SUBJECT_LENGTH),
            detail: `The guard cannot tell what this would do: ${unreadable}.`,
          },
        ],
});
