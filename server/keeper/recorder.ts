import { KEPT, recordCall, recordWholeCall } from '@/guard/audit/record';
import { preview, redact } from '@/guard/audit/redact';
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

  wholeText(text: string): string {
    return redact(text, this.secrets);
  }

  /** Colour codes can split a secret in two, so a screen that holds one is kept as plain text. */
  screen(screen: Screen): Screen {
    const text = this.wholeText(screen.text);
    const clean = text === screen.text && this.wholeText(screen.ansi) === screen.ansi;
    return clean ? screen : { ...screen, text, ansi: text.replaceAll('\n', '\r\n') };
  }
}
