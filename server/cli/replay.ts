import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { AGENTS, type AgentId } from '@/guard/agents';
import { preview } from '@/guard/audit/redact';
import { messageOf } from '@/guard/errors';
import { describeError } from '@/guard/hook/answers';
import { counted } from '@/guard/lifecycle/words';
import { boundedLines } from '@/guard/lines';
import { judgeWith } from '@/guard/standalone/policy';
import { readPayload } from '@/guard/standalone/respond';
import type { Decision, ToolCall } from '@/guard/types';
import { oneLine, print } from './output';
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

  /** What the hook would decide, which for a payload that it cannot read is to let the call run. */
  function judgeLine(line: string): Outcome {
    try {
      const event = readPayload(line, AGENTS[options.agent], settings);
      if (event.kind !== 'call') return { decision: 'allow', fired: [] };
      const { decision, hits, errors } = judgeWith(settings, event.call, policy);
      const error = errors.map(describeError).join('; ') || undefined;
      return { decision, fired: hits.map(({ ruleId }) => ruleId), error, call: event.call };
    } catch (error) {
      return { decision: 'allow', fired: [], error: messageOf(error) };
    }
  }

  const totals: Record<Decision, number> = { allow: 0, nudge: 0, ask: 0, deny: 0, block: 0 };
  const input = file === '-' ? process.stdin : createReadStream(file);
  let number = 0;
  for await (const line of boundedLines(input, Number.POSITIVE_INFINITY)) {
    number += 1;
    if (!line?.trim()) continue;
    const { call, ...outcome } = judgeLine(line);
    totals[outcome.decision] += 1;
    if (outcome.error) console.error(`agent-guard: line ${number}: ${outcome.error}`);
    if (options.json) process.stdout.write(`${JSON.stringify(outcome)}\n`);
    else if (call && outcome.fired.length > 0) print(describe(number, outcome, call));
    if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
  }
  if (options.json) return;
  const parts = Object.entries(totals).map(([decision, total]) => `${total} ${decision}`);
  const payloads = Object.values(totals).reduce((a, b) => a + b);
  print(`${counted(payloads, 'payload')}: ${parts.join(', ')}`);
}

function describe(number: number, { decision, fired }: Outcome, { tool, input }: ToolCall): string {
  const text = typeof input.command === 'string' ? input.command : tool;
  return `line ${number}: ${decision} (${fired.join(', ')}) ${oneLine(preview(text, 120))}`;
}
