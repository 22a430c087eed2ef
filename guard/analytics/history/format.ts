import type { PastCall } from '@/common/analytics';
import type { ToolCall } from '../../types';

export interface CallStart extends Omit<ToolCall, 'cwd'> {
  cwd?: string;
  session?: string;
  at?: number;
}

/** What a line says about one call. A start and an end with the same id belong together. */
export interface Mention {
  id?: string;
  start?: CallStart;
  end?: Pick<PastCall, 'outcome' | 'error'>;
  /** The call has a command, but its tool is not known as a shell. */
  isStray?: boolean;
}

/** Reads the lines of one file, in order. A line of another format mentions nothing. */
export type LineReader = (line: Record<string, unknown>) => Mention[];

/** From an ISO date, or from seconds or milliseconds since 1970. */
export function timeOf(value: unknown): number | undefined {
  const number = typeof value === 'number' && value < 1e11 ? value * 1000 : value;
  return typeof number === 'string' || typeof number === 'number' ? new Date(number).getTime() || undefined : undefined;
}

/** A tool's output is either text or a list of blocks. */
export function outputText(content: unknown): string | undefined {
  if (typeof content === 'string') return content;
  return Array.isArray(content) ? content.flatMap((block) => block?.text ?? []).join('\n') : undefined;
}
