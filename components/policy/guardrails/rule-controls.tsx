import { Check, ChevronDown, Copy, Pencil, RotateCcw, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { ACTIONS, type Action } from '@/common/actions';
import { withoutEntry } from '@/common/policy/edits';
import { ACTION_WORDS, sentenceCase, titleOf } from '@/common/policy/labels';
import { ActionBadge } from '@/components/ui/badge';
import { Switch } from '@/components/ui/choice';
import { Menu, MenuItem } from '@/components/ui/menu';
import { offer } from '@/components/ui/toast';
import type { ExpandedRule, Rule } from '@/guard/rules/schemas';
import { warningsFor } from '../rules/advice';
import type { GuardrailsDraft } from './draft';

interface RuleControlsProps {
  rule: ExpandedRule;
  draft: GuardrailsDraft;
  onOpen(rule: Partial<Rule>): void;
}

export function RuleControls({ rule, draft, onOpen }: RuleControlsProps): ReactNode {
  const { id, pack, meta } = rule;
  const title = titleOf(rule);
  const entry = draft.content?.rules.find((other) => other.id === id);

  function choose(action: Action): void {
    // The form shows the warning.
    if (warningsFor({ ...rule, action }).length > 0) onOpen({ id, action });
    else draft.patchRule(id, { action });
  }

  function dropEntry(announcement: string): void {
    draft.edit((now) => withoutEntry(now, id));
    offer(announcement, 'Undo', () => entry && draft.putRule(entry));
  }

  const trigger = (
    <button
      type="button"
      aria-label={`Action of ${title}: ${rule.action}`}
      className="mr-auto flex h-9 items-center gap-1 rounded-md text-muted hover:text-fg md:h-7"
    >
      <ActionBadge action={rule.action} />
      <ChevronDown />
    </button>
  );
  return (
    <div className="flex items-center gap-3 max-sm:w-full">
      <Menu trigger={trigger}>
        {ACTIONS.map((action) => (
          <MenuItem key={action} textValue={action} title={ACTION_WORDS[action]} onSelect={() => choose(action)}>
            <span className="flex-1">{sentenceCase(action)}</span>
            {action === rule.action && <Check />}
          </MenuItem>
        ))}
      </Menu>
      <Switch
        hideLabel
        label={title}
        checked={rule.enabled !== false}
        onCheckedChange={(enabled) => draft.patchRule(id, { enabled })}
      />
      <Menu label={`More for ${title}`}>
        <MenuItem icon={Pencil} onSelect={() => onOpen({ id })}>
          Edit
        </MenuItem>
        <MenuItem
          icon={Copy}
          onSelect={() =>
            onOpen({ ...rule, id: '', action: 'monitor', meta: { title: `${title} (copy)`, why: meta?.why } })
          }
        >
          Duplicate
        </MenuItem>
        {pack ? (
          <MenuItem icon={RotateCcw} disabled={!entry} onSelect={() => dropEntry(`“${title}” is reset in the draft.`)}>
            Reset to default
          </MenuItem>
        ) : (
          <MenuItem icon={Trash2} danger onSelect={() => dropEntry(`“${title}” is deleted from the draft.`)}>
            Delete
          </MenuItem>
        )}
      </Menu>
    </div>
  );
}
