import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { counted } from '@/common/text';
import { AGENTS, type AgentId } from '@/guard/agents';
import { preview } from '@/guard/audit/redact';
import { messageOf } from '@/guard/errors';
import { describeError } from '@/guard/hook/answers';
import { boundedLines } from '@/guard/lines';
import { judgeWith } from '@/guard/standalone/policy';
import { readPayload } from '@/guard/standalone/respond';
import type { Settings } from '@/guard/standalone/settings';
import { hasStrayCommand } from '@/guard/tools';
import type { Decision, ToolCall } from '@/guard/types';
import { oneLine, print, printable } from './output';
import { callerSettings, soundPolicy } from './rules';

interface Outcome {
  decision: Decision;
  fired: string[];
  error?: string;
  call?: ToolCall;
}

export async function replay(file: string, options: { json?: boolean; agent: AgentId; rules?: string }): Promise<void> {
  const settings = callerSettings(options.rules);
  const policy = soundPolicy(settings);
  const agent = AGENTS[options.agent];

  /** What the hook would decide, which for a payload that it cannot read is to let the call run. */
  function judgeLine(line: string): Outcome {
    try {
      const event = readPayload(line, agent, settings);
      if (event.kind === 'other') refuseOtherAgents(line, settings);
      if (event.kind !== 'call') return { decision: 'allow', fired: [] };
      const { decision, hits, errors } = judgeWith(settings, event.call, policy);
      const error = errors.map(describeError).join('; ') || undefined;
      return { decision, fired: hits.map(({ ruleId }) => ruleId), error, call: event.call };
    } catch (error) {
      return { decision: 'allow', fired: [], error: messageOf(error) };
    }
  }

  const totals: Record<Decision, number> = { allow: 0, nudge: 0, ask: 0, deny: 0, block: 0 };
  let unread = 0;
  const input = file === '-' ? process.stdin : createReadStream(file);
  let number = 0;
  for await (const line of boundedLines(input, Number.POSITIVE_INFINITY)) {
    number += 1;
    if (!line?.trim()) continue;
    const { call, ...outcome } = judgeLine(line);
    if (outcome.error && !call) unread += 1;
    else totals[outcome.decision] += 1;
    const warning = outcome.error ?? (call && doubtAbout(call));
    if (warning) console.error(printable(`agent-guard: line ${number}: ${warning}`));
    if (options.json) process.stdout.write(`${JSON.stringify(outcome)}\n`);
    else if (call && outcome.fired.length > 0) print(describe(number, outcome, call));
    if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
  }
  if (options.json) return;
  const parts = Object.entries(totals).map(([decision, total]) => `${total} ${decision}`);
  if (unread > 0) parts.push(`${unread} not read`);
  const payloads = Object.values(totals).reduce((a, b) => a + b, unread);
  print(`${counted(payloads, 'payload')}: ${parts.join(', ')}`);
}

/** To the wrong adapter a call is some event that it does not know, and would pass unjudged. */
function refuseOtherAgents(line: string, settings: Settings): void {
  const sender = Object.values(AGENTS).find((agent) => readPayload(line, agent, settings).kind === 'call');
  if (sender) throw new Error(`this is a call by ${sender.name}. Add --agent ${sender.id}`);
}

/** A payload that was written by hand may be sound, and still not say what was meant. */
function doubtAbout(call: ToolCall): string | undefined {
  if (hasStrayCommand(call))
    return `the tool "${preview(call.tool, 60)}" is not Bash, so its command is not read as shell`;
  return call.tool === 'Bash' && typeof call.input.command !== 'string'
    ? 'tool_input.command is missing, or is not text'
    : undefined;
}

function describe(number: number, { decision, fired }: Outcome, { tool, input }: ToolCall): string {
  const text = typeof input.command === 'string' ? input.command : tool;
  return `line ${number}: ${decision} (${fired.join(', ')}) ${oneLine(preview(text, 120))}`;
}
