// What may be stored of a call: redacted first, then cut to size.
import { hostAndPort } from '@/common/policy/hosts';
import { compactJson } from '../json';
import { connectionOf } from '../network/connection';
import type { ToolCall } from '../types';
import { preview, redactDeep } from './redact';

/** Backtests need commands whole. Of anything else, such as a file's content, the start is enough. */
export const KEPT = { command: 16_000, other: 1000, fields: 50, summary: 300, error: 2000 };
const SUMMARY_FIELDS = ['command', 'file_path', 'notebook_path', 'url', 'pattern', 'query', 'description', 'prompt'];

export interface CallRecord extends ToolCall {
  /** One line: the command, path or address. */
  summary: string;
  truncated?: boolean;
}

export function recordCall(call: ToolCall, secrets: readonly string[]): CallRecord {
  const fields = Object.entries(call.input);
  let truncated = fields.length > KEPT.fields;
  const kept = fields.slice(0, KEPT.fields).map(([name, value]) => {
    const length = name === 'command' ? KEPT.command : KEPT.other;
    const whole = typeof value === 'string' ? value : compactJson(value);
    truncated ||= whole.length > length;
    return [preview(name, 100, secrets), whole.length > length ? preview(whole, length, secrets) : value];
  });
  return { ...recordWholeCall({ ...call, input: Object.fromEntries(kept) }, secrets), ...(truncated && { truncated }) };
}

/** For a person who must see all that they approve. */
export function recordWholeCall(
  { tool, nativeTool, input, cwd, subagent }: ToolCall,
  secrets: readonly string[],
): CallRecord {
  const masked = redactDeep(input, secrets);
  const connection = connectionOf({ tool, input: masked });
  const main = connection
    ? hostAndPort(connection)
    : SUMMARY_FIELDS.map((name) => masked[name]).find((value) => typeof value === 'string');
  return {
    tool: preview(tool, 200, secrets),
    nativeTool: nativeTool?.slice(0, 200),
    input: masked,
    cwd: preview(cwd, KEPT.other, secrets),
    subagent: subagent?.slice(0, 200),
    summary: preview(main ?? JSON.stringify(masked), KEPT.summary, secrets),
  };
}
