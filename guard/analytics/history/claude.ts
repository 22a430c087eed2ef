import { asCommonTool } from '../../agents/claude-tools';
import { fieldsOf, textOf } from '../../json';
import { type LineReader, type Mention, outputText, timeOf } from './format';

/** Where a transcript has no `permissionDecision`, only these words tell a refusal from a failure. */
const REFUSED = /^(?:The user doesn't want to|\[Request interrupted|PreToolUse:\S+ hook|Permission to use )/;

export function claudeReader(): LineReader {
  return (line) => {
    const { content } = fieldsOf(line.message);
    if (!Array.isArray(content)) return [];
    return content.map(fieldsOf).flatMap((block): Mention[] => {
      if (block.type === 'tool_use' && typeof block.name === 'string') {
        const where = { cwd: textOf(line.cwd), session: textOf(line.sessionId), at: timeOf(line.timestamp) };
        return [
          { id: textOf(block.id), start: asCommonTool({ tool: block.name, input: fieldsOf(block.input), ...where }) },
        ];
      }
      if (block.type !== 'tool_result') return [];
      const id = textOf(block.tool_use_id);
      if (block.is_error !== true) return [{ id, end: { outcome: 'ok' } }];
      const error = outputText(block.content) ?? '';
      const refused = fieldsOf(line.permissionDecision).decision === 'reject' || REFUSED.test(error);
      return [{ id, end: { outcome: refused ? 'stopped' : 'failed', error } }];
    });
  };
}
