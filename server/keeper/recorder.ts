import { preview, redact, redactDeep } from '@/guard/audit/redact';
import type { ExpandedRule } from '@/guard/rules/schemas';
import type { Hit, ToolCall } from '@/guard/types';
import type { RecordedCall, RecordedHit, Screen } from '../protocol/reports';

/** Backtests need commands whole. Of anything else, such as a file's content, the start is enough. */
const KEPT = { command: 16_000, other: 1000, fields: 50, summary: 300, findings: 5 };
const SUMMARY_FIELDS = ['command', 'file_path', 'notebook_path', 'url', 'pattern', 'query', 'description', 'prompt'];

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
    const fields = Object.entries(call.input);
    let truncated = fields.length > KEPT.fields;
    const kept = fields.slice(0, KEPT.fields).map(([name, value]) => {
      const length = name === 'command' ? KEPT.command : KEPT.other;
      const whole = typeof value === 'string' ? value : JSON.stringify(value);
      truncated ||= whole.length > length;
      return [this.text(name, 100), whole.length > length ? this.text(whole, length) : value];
    });
    return { ...this.wholeCall({ ...call, input: Object.fromEntries(kept) }), ...(truncated && { truncated }) };
  }

  /** For a person who must see all that they approve. */
  wholeCall({ tool, nativeTool, input, cwd, subagent }: ToolCall): RecordedCall {
    const masked = redactDeep(input, this.secrets);
    const main = SUMMARY_FIELDS.map((name) => masked[name]).find((value) => typeof value === 'string');
    return {
      tool: this.text(tool, 200),
      nativeTool: nativeTool?.slice(0, 200),
      input: masked,
      cwd: this.text(cwd, KEPT.other),
      subagent: subagent?.slice(0, 200),
      summary: this.text(main ?? JSON.stringify(masked), KEPT.summary),
    };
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
          .slice(0, KEPT.findings)
          .map((detail) => this.text(detail, KEPT.summary)),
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
