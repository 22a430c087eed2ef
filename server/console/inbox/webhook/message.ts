import { headlineOf } from '@/common/inbox-headline';
import type { InboxItem } from '../schemas';
import type { Format, Line } from './formats';

/** Gives the body to post in a format. */
export type Message = (format: Format) => object;

/** Names as many of `items` as fit, and counts the rest of `total`. */
export function announcement(items: InboxItem[], total: number, consoleUrl: string): Message {
  return ({ body, maxLength }) => {
    for (let named = items.length; ; named--) {
      const lines = items.slice(0, named).map((item) => lineOf(item, consoleUrl));
      if (total > named) lines.push([{ label: `And ${total - named} more`, url: `${consoleUrl}/inbox` }]);
      if (named <= 1 || JSON.stringify(body(lines)).length <= maxLength) return body(lines);
    }
  };
}

/** Holds nothing that an agent wrote, nor the session's name, which may be the start of a command. */
function lineOf(item: InboxItem, consoleUrl: string): Line {
  return [
    { label: headlineOf(item), url: `${consoleUrl}/inbox?item=${item.id}` },
    { text: ' in a session of ' },
    { name: item.personName },
    ...(item.projectName ? [{ text: ' on ' }, { name: item.projectName }] : []),
    ...(item.session.dryRun ? [{ text: ' (dry run)' }] : []),
  ];
}

export function testMessage(by: string, consoleUrl: string): Message {
  const link = { label: 'Agent Guard', url: `${consoleUrl}/inbox` };
  return ({ body }) => body([[{ name: by }, { text: ' sent this test from ' }, link, { text: '.' }]]);
}
