import { headlineOf } from '@/common/inbox-headline';
import type { InboxItem } from '../schemas';

export interface SlackMessage {
  text: string;
  unfurl_links: false;
}

/** Slack reads `<…>` as a link or a mention even in code, and `*`, `_` and `@` only outside it. */
function literal(text: string): string {
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return `\`${escaped.replaceAll('`', "'").replace(/\p{Cc}/gu, ' ')}\``;
}

/** Holds nothing that an agent wrote, nor the session's name, which may be the start of a command. */
export function announcement(items: InboxItem[], more: number, consoleUrl: string): SlackMessage {
  const lines = items.map((item) => {
    const where = item.projectName ? ` on ${literal(item.projectName)}` : '';
    const dryRun = item.session.dryRun ? ' (dry run)' : '';
    return `<${consoleUrl}/inbox?item=${item.id}|${headlineOf(item)}> in a session of ${literal(item.personName)}${where}${dryRun}`;
  });
  if (more > 0) lines.push(`<${consoleUrl}/inbox|And ${more} more>`);
  return { text: lines.join('\n'), unfurl_links: false };
}

export function testMessage(by: string, consoleUrl: string): SlackMessage {
  return { text: `${literal(by)} sent this test from <${consoleUrl}/inbox|Agent Guard>.`, unfurl_links: false };
}
