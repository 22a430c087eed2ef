// The body that each chat service takes. Names stay text in all of them: none can become a link or a mention.

/** A `name` was chosen by a person. */
export type Span = { text: string } | { name: string } | { label: string; url: string };
export type Line = Span[];

export interface Format {
  body(lines: Line[]): object;
  /** Of the body as JSON. */
  maxLength: number;
}

function inlineCode(text: string): string {
  return `\`${text.replaceAll('`', "'").replace(/\p{Cc}/gu, ' ')}\``;
}

function markup(lines: Line[], name: (name: string) => string, link: (label: string, url: string) => string): string {
  const write = (span: Span): string => {
    if ('text' in span) return span.text;
    return 'name' in span ? name(span.name) : link(span.label, span.url);
  };
  return lines.map((line) => line.map(write).join('')).join('\n');
}

const SLACK: Format = {
  maxLength: 40_000,
  body: (lines) => ({
    text: markup(
      lines,
      // Slack reads `<…>` as a link or a mention even in code.
      (name) => inlineCode(name.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')),
      (label, url) => `<${url}|${label}>`,
    ),
    unfurl_links: false,
  }),
};

const DISCORD: Format = {
  maxLength: 2000,
  body: (lines) => ({
    // The angle brackets turn off the link's preview.
    content: markup(lines, inlineCode, (label, url) => `[${label}](<${url}>)`),
    allowed_mentions: { parse: [] },
  }),
};

/** A text run, unlike a text block, is not read as Markdown. */
function textRun(span: Span): object {
  if ('text' in span) return { type: 'TextRun', text: span.text };
  if ('name' in span) return { type: 'TextRun', text: span.name, weight: 'Bolder' };
  return {
    type: 'TextRun',
    text: span.label,
    color: 'Accent',
    selectAction: { type: 'Action.OpenUrl', url: span.url },
  };
}

/** A workflow answers 202 to any body, and then posts only an Adaptive Card. */
const TEAMS: Format = {
  maxLength: 20_000,
  body: (lines) => ({
    type: 'message',
    attachments: [
      {
        contentType: 'application/vnd.microsoft.card.adaptive',
        contentUrl: null,
        content: {
          $schema: 'http://adaptivecards.io/schemas/adaptive-card.json',
          type: 'AdaptiveCard',
          version: '1.2',
          body: lines.map((line) => ({ type: 'RichTextBlock', inlines: line.map(textRun) })),
        },
      },
    ],
  }),
};

/** By the path, since both services have many host names. Discord takes Slack's body at `…/slack`. */
export function formatFor(url: string): Format {
  const { pathname } = new URL(url);
  if (/^\/api(?:\/v\d+)?\/webhooks\/\d+\/[^/]+\/?$/.test(pathname)) return DISCORD;
  return /\/workflows\/[^/]+\/triggers\/|^\/webhookb2\//.test(pathname) ? TEAMS : SLACK;
}
