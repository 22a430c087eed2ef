import { hasUnknown } from '../../shell/unknown';
import type { Finding } from '../../types';
import { defineCheck, NO_OPTIONS } from '../check';

const TOKEN =
  /\b(?:gh[pousr]_\w{30}|github_pat_\w{30}|glpat-[\w-]{20}|sk-(?:ant-|proj-)[\w-]{20}|sk_live_\w{16}|xox[bap]-[\w-]{20}|AKIA[A-Z0-9]{16}|AIza[\w-]{35}|npm_\w{36})/;
const IN_ARGUMENT =
  /^--(?:password|token|api-key)=.{6}|^Authorization: *(?:Bearer|token|Basic) +\S{20}|:\/\/[^\s:/@]{1,64}:[^\s@/]{6,200}@(?!localhost|127\.)/i;
const ASSIGNED = /(?:PASSWORD|SECRET|TOKEN|API_KEY|ACCESS_KEY|MYSQL_PWD)=['"]?[^\s'"$`]{8}/;
/** Far cheaper than the patterns above, and true of whatever they match. */
const CLUE = /[=@]|gh._|_pat_|pat-|sk[-_]|xox|AKIA|AIza|npm_|ion:/;
const SCANNED_LENGTH = 4000;

export const inlineSecret = defineCheck({
  id: 'inline-secret',
  title: 'Has a password or token typed into the command',
  options: NO_OPTIONS,
  inspect({ commands, call }): Finding[] {
    const [first] = commands;
    const start = first ? String(call.input.command).slice(0, SCANNED_LENGTH) : '';
    if (!first || !CLUE.test(start)) return [];
    // Later lines are mostly files and scripts being written, and those are not the command.
    const [line = ''] = start.split('\n', 1);
    const typed = commands.find(
      ({ name, args }) =>
        !/^(?:e?grep|rg|sed|echo)$/.test(name) &&
        args.some((arg) => arg.length > 12 && arg.length < SCANNED_LENGTH && IN_ARGUMENT.test(arg) && !hasUnknown(arg)),
    );
    const assigned = ASSIGNED.test(line) && !/^(?:e?grep|rg|sed)$/.test(first.name);
    if (!typed && !assigned && !TOKEN.test(line)) return [];
    // The subject is shown and stored, so it names only the program.
    return [{ subject: (typed ?? first).name, detail: 'A secret is typed into the command.' }];
  },
});
