// Where each CLI writes down its own work, and how to read it: the one sign of that work which needs no hook.

import { join } from 'node:path';
import { claudeReader } from '../analytics/history/claude';
import { codexReader } from '../analytics/history/codex';
import { type CallStart, timeOf } from '../analytics/history/format';
import { fieldsOf, textOf } from '../json';
import type { Transcripts, Work } from './adapter';
import { beganAt } from './codex-ids';
import { readGeminiCall } from './gemini-protocol';
import { readState } from './home';

/** These always reach the hook before they run. Of a CLI's own bookkeeping tools that is not known. */
const HOOKED_TOOL = /^(Bash|Read|Write|Edit|apply_patch|WebFetch|mcp_.+)$/;

function ran(start: CallStart | undefined, callId?: string): Work[] {
  if (!start?.at || !HOOKED_TOOL.test(start.tool)) return [];
  return [{ at: start.at, callId, call: { tool: start.tool, input: start.input, cwd: start.cwd ?? '' } }];
}

export const claudeTranscripts: Transcripts = {
  folders: ({ home, workspace }) => [join(home, '.claude/projects', workspace.replace(/[^a-zA-Z0-9]/g, '-'))],
  reader() {
    const mentionsIn = claudeReader();
    const started = new Map<string | undefined, CallStart>();
    return (line) => {
      // Not a headless Claude Code that the agent has started in the same folder.
      if (line.entrypoint !== 'cli') return [];
      return mentionsIn(line).flatMap(({ id, start, end }) => {
        if (start) started.set(id, start);
        if (!end) return [];
        const call = started.get(id);
        started.delete(id);
        // Other failures can come before the hook, as when an edit's text is not in the file.
        return end.outcome === 'ok' || end.error?.startsWith('Exit code') ? ran(call, id) : [];
      });
    };
  },
};

export const codexTranscripts: Transcripts = {
  folders({ home, resume }) {
    // A transcript stays under the day on which it began.
    const began = resume && beganAt(resume);
    // The Swedish form of a date is year, month, day.
    const days = [Date.now(), began || Date.now()].map((time) => new Date(time).toLocaleDateString('sv'));
    return [...new Set(days)].map((day) => join(home, '.codex/sessions', ...day.split('-')));
  },
  reader({ workspace }) {
    const mentionsIn = codexReader();
    // A day's folder holds all of the account's sessions, and any `codex exec` that an agent has started.
    let isHeadless = false;
    let isOurs = false;
    return (line) => {
      const payload = fieldsOf(line.payload);
      if (line.type === 'session_meta') isHeadless = payload.originator === 'codex_exec';
      if (line.type === 'turn_context') isOurs = payload.cwd === workspace && !isHeadless;
      if (!isOurs) return [];
      if (line.type === 'response_item' && payload.role === 'assistant') return [{ at: timeOf(line.timestamp) ?? 0 }];
      // A person's own !command reaches no hook.
      if (line.type !== 'event_msg' || fieldsOf(payload.item).source === 'user_shell') return [];
      return mentionsIn(line).flatMap(({ id, start, end }) =>
        end?.outcome === 'ok' || end?.error?.startsWith('Exit code') ? ran(start, id) : [],
      );
    };
  },
};

export const geminiTranscripts: Transcripts = {
  folders({ home, workspace }) {
    const name = textOf(fieldsOf(readState(join(home, '.gemini/projects.json'))?.projects)[workspace]);
    return name ? [join(home, '.gemini/tmp', name, 'chats')] : [];
  },
  reader({ workspace }) {
    // A message is written when the model has sent it, and again whenever one of its calls moves on.
    // One that has its calls from the first is a copy of history.
    let latest: unknown;
    const told = new Set<unknown>();
    return (line) => {
      if (line.type !== 'gemini') return [];
      if (!line.toolCalls) {
        latest = line.id;
        told.clear();
      }
      if (line.id !== latest) return [];
      const calls = [line.toolCalls].flat().map(fieldsOf);
      const ended = calls.filter(({ id, status }) => status === 'success' && !told.has(id));
      for (const { id } of ended) told.add(id);
      return ended.flatMap(({ name, args }) =>
        ran({ ...readGeminiCall({ tool_name: name, tool_input: args }, workspace), at: timeOf(line.timestamp) }),
      );
    };
  },
};
