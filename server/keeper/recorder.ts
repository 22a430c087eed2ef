import { KEPT, recordCall, recordWholeCall } from '@/guard/audit/record';
import { MASK, preview, redact } from '@/guard/audit/redact';
import type { ExpandedRule } from '@/guard/rules/schemas';
import type { Hit, ToolCall } from '@/guard/types';
import type { RecordedCall, RecordedHit, Screen } from '../protocol/reports';

const KEPT_FINDINGS = 5;

/** Turns what the keeper sees into what may be stored: redacted first, then cut to size. */
export class Recorder {
  constructor(
    private readonly secrets: string[],
    private readonly rules: ExpandedRule[],
  ) {}

  text(text: string, length: number = KEPT.command): string {
    return preview(text, length, this.secrets);
  }

  call(call: ToolCall): RecordedCall {
    return recordCall(call, this.secrets);
  }

  wholeCall(call: ToolCall): RecordedCall {
    return recordWholeCall(call, this.secrets);
  }

  hits(hits: Hit[], nudged: string[] = []): RecordedHit[] {
    return hits.map(({ ruleId, action, message, findings }) => {
      const meta = this.rules.find((rule) => rule.id === ruleId)?.meta;
      return {
        ruleId,
        action,
        message,
        title: meta?.title,
        why: meta?.why,
        details: [...new Set(findings.map(({ detail }) => detail))]
          .slice(0, KEPT_FINDINGS)
          .map((detail) => this.text(detail, KEPT.summary)),
        subjects: [...new Set(findings.map(({ subject }) => subject))]
          .slice(0, KEPT_FINDINGS)
          .map((subject) => this.text(subject, KEPT.other)),
        ...(action === 'nudge' && { delivered: nudged.includes(ruleId) }),
      };
    });
  }

  /** A CLI wraps long lines itself, so a stored value may be spread over several rows. */
  screenText(text: string): string {
    const joined = this.secrets
      .filter(isKeyLike)
      .reduce((masked, secret) => masked.replace(acrossRows(secret), MASK), text);
    return redact(joined, this.secrets);
  }

  /**
   * Colour codes can split a secret in two, so a screen that holds one is kept as plain text.
   * `whole` adds the rows that have scrolled off, where a secret on the top row may begin.
   */
  screen(screen: Screen, whole: string = screen.text): Screen {
    const masked = this.screenText(whole);
    if (masked === whole && redact(screen.ansi, this.secrets) === screen.ansi) return screen;
    const text = masked.split('\n').slice(-screen.text.split('\n').length).join('\n');
    return { ...screen, text, ansi: text.replaceAll('\n', '\r\n') };
  }
}

function isKeyLike(secret: string): boolean {
  return /^[!-~]{12,1000}$/.test(secret);
}

/** Between any two characters may come the end of a row, and the frame and indent of the next. */
function acrossRows(secret: string): RegExp {
  const characters = [...secret].map((character) => `\\x${character.charCodeAt(0).toString(16)}`);
  return new RegExp(characters.join('[\\s\\u2500-\\u257f]{0,600}'), 'g');
}
