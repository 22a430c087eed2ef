import { KEPT, recordCall, recordWholeCall } from '@/guard/audit/record';
import { maskSpans, preview, redact } from '@/guard/audit/redact';
import type { ExpandedRule } from '@/guard/rules/schemas';
import { findKnown } from '@/guard/secrets/known';
import type { Hit, ToolCall } from '@/guard/types';
import type { RecordedCall, RecordedHit, Screen } from '../protocol/reports';

const KEPT_FINDINGS = 5;
/** What comes between two rows: the end of one, and the frame and indent of the next. */
const LAYOUT = /[\s\u2500-\u257f]+/g;

/** Turns what the keeper sees into what may be stored: redacted first, then cut to size. */
export class Recorder {
  constructor(
    private secrets: string[],
    private readonly rules: ExpandedRule[],
  ) {}

  /** What is stored has changed while the session runs. */
  setSecrets(secrets: string[]): void {
    this.secrets = secrets;
  }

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
    return redact(maskAcrossRows(text, this.secrets), this.secrets);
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

/** Searches the screen with its layout taken out. Within one row, only an exact match counts. */
function maskAcrossRows(screen: string, secrets: string[]): string {
  const squeeze = (text: string): string => text.replace(LAYOUT, '');
  const found = findKnown(squeeze(screen), secrets.map(squeeze));
  if (found.length === 0) return screen;
  const places = Array.from(
    screen.replace(LAYOUT, (gap) => ' '.repeat(gap.length)).matchAll(/\S/g),
    ({ index }) => index,
  );
  const spans = found
    .map(({ start, end }) => ({ start: places[start] ?? 0, end: (places[end - 1] ?? 0) + 1 }))
    .filter(({ start, end }) => screen.slice(start, end).includes('\n'));
  return maskSpans(
    screen,
    [...spans, ...findKnown(screen, secrets)].sort((a, b) => a.start - b.start),
  );
}
