import { type ReactNode, useState } from 'react';
import { MAIN_FIELDS, mcpServerOf, mcpToolGlob, toolName, toolRuleId } from '@/common/policy/names';
import { toPhrase } from '@/common/policy/phrases';
import { FormDialog } from '@/components/forms/form';
import { Segmented } from '@/components/ui/choice';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import type { Approvals, ApprovedTool, Catalog } from '@/server/console/policy/schemas';
import { useEntryMerge } from '../draft/use-entry-merge';
import { PatternInput } from '../fields/pattern-input';
import { DeciderField, ScopeField } from '../fields/scope-field';
import { useEntryForm } from '../fields/use-entry-form';
import { faultsUnder, useFaults } from '../hooks';
import { APPROVALS } from './draft';

const KINDS = [
  { value: 'Bash', label: 'Command' },
  { value: 'mcp', label: 'MCP server' },
  { value: 'WebFetch', label: 'Web fetch' },
  { value: 'other', label: 'Other' },
] as const;
type Kind = (typeof KINDS)[number]['value'];

function kindOf({ tool, pattern, field }: ApprovedTool): Kind {
  if (field) return 'other';
  if (tool === 'WebFetch' || (tool === 'Bash' && pattern)) return tool;
  return /^mcp__[^|]+$/.test(tool) ? 'mcp' : 'other';
}

function suggestName(entry: ApprovedTool, kind: Kind): string {
  const words = entry.pattern && toPhrase(entry.pattern, kind === 'Bash').text.trim();
  const server = mcpServerOf(entry.tool);
  const names = {
    Bash: words,
    mcp: server ? `MCP server ${server}` : entry.tool,
    WebFetch: words ? `Fetching ${words}` : 'Web fetches',
    other: toolName(entry),
  };
  return (names[kind] ?? '').slice(0, 80).trim();
}

interface ToolDialogProps {
  /** Undefined for a new one. */
  tool?: ApprovedTool;
  approvals: Approvals;
  catalog: Catalog;
  onDone(tool: ApprovedTool): void;
  onClose(): void;
}

export function ToolDialog({ tool, approvals, catalog, onDone, onClose }: ToolDialogProps): ReactNode {
  const { form, entry, set, wasTried } = useEntryForm<ApprovedTool>(
    tool ?? { tool: 'Bash', decidedBy: 'person' },
    accept,
  );
  const [kind, setKind] = useState<Kind>(tool ? kindOf(tool) : 'Bash');
  const [server, setServer] = useState(kind === 'mcp' ? (mcpServerOf(entry.tool) ?? entry.tool) : '');
  const { merged, isSettled, notice } = useEntryMerge({
    spec: APPROVALS,
    content: approvals,
    catalog,
    key: tool && `tool:${toolRuleId(tool)}`,
    mine: { ...entry, name: entry.name?.trim() || suggestName(entry, kind) || undefined },
    wasTried,
  });
  const others = approvals.tools.filter((other) => !tool || toolRuleId(other) !== toolRuleId(tool));
  const content = { ...approvals, tools: [...others, merged ?? entry] };
  const path = `tools.${others.length}`;

  const omissions = new Map([
    ...(kind === 'Bash' && !entry.pattern ? [['pattern', 'Say which command'] as const] : []),
    ...(entry.tool ? [] : [['tool', 'Give its name'] as const]),
  ]);
  const found = faultsUnder(useFaults(APPROVALS, omissions.size > 0 ? undefined : content).faults, path);
  const faults = new Map([...found, ...(wasTried ? omissions : [])]);

  async function accept(): Promise<boolean> {
    // The faults on screen may be for earlier input.
    if (omissions.size > 0 || faultsUnder((await APPROVALS.check(content)).faults, path).size > 0) return false;
    if (!isSettled()) return false;
    if (merged) onDone(merged);
    onClose();
    return true;
  }

  function nameServer(typed: string): void {
    setServer(typed);
    set({ tool: typed.trim() && mcpToolGlob(typed) });
  }

  function choose(next: Kind): void {
    setKind(next);
    setServer('');
    set({ tool: MAIN_FIELDS.has(next) ? next : '', pattern: undefined, field: undefined });
  }

  return (
    <FormDialog
      title={tool ? toolName(tool) : 'Require approval'}
      submitLabel={tool ? 'Update draft' : 'Add to draft'}
      form={form}
      onClose={onClose}
    >
      {notice}
      <Segmented label="Kind of tool" className="w-full" options={KINDS} value={kind} onValueChange={choose} />
      {kind === 'mcp' && (
        <Field
          label="Server"
          hint="Its name in the agent’s settings, or one tool: mcp__slack__post_message. * is all."
          error={faults.get('tool')}
        >
          <Input mono placeholder="github" value={server} onChange={({ target }) => nameServer(target.value)} />
        </Field>
      )}
      {kind === 'other' && (
        <div className="grid items-start gap-4 sm:grid-cols-2">
          <Field label="Tool" hint="* stands for any text." error={faults.get('tool')}>
            <Input
              mono
              placeholder="mcp__github__merge_*"
              value={entry.tool}
              onChange={({ target }) => set({ tool: target.value })}
            />
          </Field>
          <Field label="Argument" optional hint="The one that the pattern is for." error={faults.get('field')}>
            <Input
              mono
              placeholder={MAIN_FIELDS.get(entry.tool)}
              value={entry.field ?? ''}
              onChange={({ target }) => set({ field: target.value || undefined })}
            />
          </Field>
        </div>
      )}
      {kind !== 'mcp' && (
        <Field
          key={kind}
          label={{ Bash: 'Command', WebFetch: 'Address', other: 'Pattern' }[kind]}
          optional={kind !== 'Bash'}
          hint={
            kind === 'Bash'
              ? 'As you would type it, such as git push or ENV=prod deploy.sh. Other spellings of it ask too.'
              : 'Left empty, every call needs approval.'
          }
          error={faults.get('pattern')}
        >
          <PatternInput
            placeholder={kind === 'Bash' ? 'git push' : undefined}
            onCommands={kind === 'Bash'}
            value={entry.pattern ?? ''}
            onChange={(pattern) => set({ pattern: pattern || undefined })}
          />
        </Field>
      )}
      <Field label="Name" optional hint="Shown to the agent and to whoever decides." error={faults.get('name')}>
        <Input
          placeholder={suggestName(entry, kind)}
          value={entry.name ?? ''}
          onChange={({ target }) => set({ name: target.value })}
        />
      </Field>
      <DeciderField value={entry.decidedBy} onChange={(decidedBy) => set({ decidedBy })} />
      <ScopeField
        scope={entry.scope}
        onChange={(scope) => set({ scope })}
        catalog={catalog}
        error={faults.get('scope')}
      />
    </FormDialog>
  );
}
