'use client';

import { Download, Plus, ShieldPlus, Upload } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { withPack } from '@/common/policy/edits';
import { INSTALLS_PACK, SYSTEM_INSTALL } from '@/common/policy/names';
import { same } from '@/common/same';
import { Badge } from '@/components/ui/badge';
import { Button, ButtonLink } from '@/components/ui/button';
import { Switch } from '@/components/ui/choice';
import { EmptyState } from '@/components/ui/empty-state';
import { Menu, MenuItem } from '@/components/ui/menu';
import type { Rule } from '@/guard/rules/schemas';
import type { Catalog, Guardrails } from '@/server/console/policy/schemas';
import { APPROVALS } from '../approvals/draft';
import { useDraft } from '../draft/use-draft';
import { useFaults } from '../hooks';
import { PolicyScreen } from '../policy-screen';
import { RuleDialog } from '../rule-form/rule-dialog';
import { RuleList, type RuleListEditor } from '../rules/rule-list';
import { TestBox } from '../test-box/test-box';
import { GUARDRAILS, type GuardrailsDraft, useGuardrailsDraft } from './draft';
import { exportRules } from './export';
import { ImportDialog } from './import-dialog';
import { RuleControls } from './rule-controls';

const SAMPLES = ['rm -rf ~', 'rm -rf build', 'git push --force origin main', 'cat .env'];

export function GuardrailsScreen(): ReactNode {
  const draft = useGuardrailsDraft();
  const asksBeforeInstalls = useDraft(APPROVALS).content?.installs.enabled ?? true;
  const [opened, setOpened] = useState<Partial<Rule>>();
  const [isImporting, setImporting] = useState(false);
  const { content, catalog, canEdit } = draft;

  const actions = content && catalog && (
    <>
      <Menu label="Import and export">
        {canEdit && (
          <MenuItem icon={Upload} onSelect={() => setImporting(true)}>
            Import a rules file
          </MenuItem>
        )}
        <MenuItem icon={Download} onSelect={() => exportRules(content, catalog, asksBeforeInstalls)}>
          Export {draft.unsaved ? 'the draft' : 'these rules'}
        </MenuItem>
      </Menu>
      {canEdit && (
        <Button variant="primary" icon={Plus} onClick={() => setOpened({})}>
          Add rule
        </Button>
      )}
    </>
  );
  return (
    <PolicyScreen draft={draft} actions={actions} description="Nudge when the model can recover. Block when it can’t.">
      {(content, catalog) => (
        <>
          <TestBox samples={SAMPLES} />
          <Rules {...{ draft, content, catalog, asksBeforeInstalls }} onOpen={setOpened} />
          {opened && <RuleDialog rule={opened} onClose={() => setOpened(undefined)} />}
          {isImporting && <ImportDialog {...{ draft, content, catalog }} onClose={() => setImporting(false)} />}
        </>
      )}
    </PolicyScreen>
  );
}

interface RulesProps {
  draft: GuardrailsDraft;
  content: Guardrails;
  catalog: Catalog;
  asksBeforeInstalls: boolean;
  onOpen(rule: Partial<Rule>): void;
}

function Rules({ draft, content, catalog, asksBeforeInstalls, onOpen }: RulesProps): ReactNode {
  const { faults } = useFaults(GUARDRAILS, draft.unsaved?.content);
  const faulty = new Set(faults.map(({ path }) => content.rules[Number(path.split('.')[1])]?.id));
  const [entries, savedEntries] = useMemo(
    () => [content, draft.unsaved?.base.content ?? content].map(({ rules }) => new Map(rules.map((it) => [it.id, it]))),
    [content, draft.unsaved],
  );
  const isLifted = ({ id, pack, action }: Rule): boolean =>
    !asksBeforeInstalls && pack === INSTALLS_PACK && action === 'ask' && id !== SYSTEM_INSTALL;
  if (!draft.canEdit)
    return <RuleList rules={draft.rules.map((rule) => (isLifted(rule) ? { ...rule, enabled: false } : rule))} />;

  const editor: RuleListEditor = {
    open: ({ id }) => onOpen({ id }),
    controls: (rule) => <RuleControls {...{ rule, draft, onOpen }} />,
    badges: (rule) => (
      <>
        {isLifted(rule) && <Badge>Off in Tool approvals</Badge>}
        {rule.pack && rule.enabled !== false && entries?.has(rule.id) && <Badge>Customised</Badge>}
        {!same(entries?.get(rule.id), savedEntries?.get(rule.id)) && <Badge tone="accent">Unsaved</Badge>}
        {faulty.has(rule.id) && <Badge tone="danger">Has a fault</Badge>}
      </>
    ),
    packControls: (pack) =>
      pack === INSTALLS_PACK ? (
        <ButtonLink size="sm" href="/settings/tool-approvals">
          Set in Tool approvals
        </ButtonLink>
      ) : (
        <Switch
          hideLabel
          label={`Use the pack ${pack}`}
          checked={content.extends.includes(pack)}
          onCheckedChange={(isOn) => draft.edit((now) => withPack(now, pack, isOn, catalog))}
        />
      ),
    empty: (
      <EmptyState icon={ShieldPlus} title="No rules of your own yet">
        When an agent repeats a mistake, add a rule. It starts as monitor, so it surprises nobody.
      </EmptyState>
    ),
  };
  return <RuleList rules={draft.rules} editor={editor} />;
}
