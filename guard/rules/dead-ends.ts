// Rules that are well formed, and still could never fire.

import { MAIN_FIELDS } from '@/common/policy/names';
import { toPhrase } from '@/common/policy/phrases';
import { PATH_FIELD } from './locations';
import type { ExpandedRule, Fault } from './schemas';
import { readTyped } from './typed/read';

const LOOSE_OPERATOR = /^(?:\|\|?|&&?|;)(?:\s|$)|\s(?:\|\|?|&&)$/;

/** Each at its path inside the rule. */
export function deadEnds(rule: ExpandedRule): Fault[] {
  const { enabled, tool = '*', field = 'command', any = [] } = rule;
  if (enabled === false) return [];
  if (/^\w+\(/.test(tool)) return [{ path: 'tool', message: 'Give the name alone, and the rest as a pattern' }];
  const fields = tool.split('|').map((name) => MAIN_FIELDS.get(name));
  if (any.length > 0 && field === 'command' && fields.every((main) => main && main !== 'command'))
    return [{ path: 'field', message: `${tool} has no command. Name an argument of it, such as ${fields[0]}` }];
  return any.flatMap((regex, index) => {
    const message = patternMistake(regex, rule);
    return message ? { path: `any.${index}`, message } : [];
  });
}

function patternMistake(regex: string, { match, field = 'command', unless }: ExpandedRule): string | undefined {
  if (unless?.includes(regex)) return 'An exception spares all that this matches';
  const { kind, text } = toPhrase(regex, match === 'commands');
  if (kind === 'regex') return undefined;
  const star = 'Here * is no wildcard. Leave it out, or choose "matches the regex" and write .*';
  if (match !== 'commands') return (PATH_FIELD.test(field) || field === 'url') && text.includes('*') ? star : undefined;
  if (kind === 'contains')
    return LOOSE_OPERATOR.test(text.trim())
      ? 'No single command holds this. Give the commands on both sides'
      : undefined;
  const typed = readTyped(text, true);
  if (!typed) return 'A shell could not run this. Type the command as you would in a terminal';
  return typed.steps.some(({ program }) => program.matches(/\*/)) ? star : undefined;
}
