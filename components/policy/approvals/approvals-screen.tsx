'use client';

import { BadgeCheck, Plus, Trash2 } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { MAX_WAIT_SECONDS, POLICY_LIMITS } from '@/common/limits';
import { DECIDER_WORDS, describeScope, describeWait, titleOf, whenItAsks } from '@/common/policy/labels';
import { INSTALLS_PACK, toolName, toolRuleId } from '@/common/policy/names';
import { Badge } from '@/components/ui/badge';
import { Button, IconButton } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card, List, Row, RowButton, RowText } from '@/components/ui/card';
import { Switch } from '@/components/ui/choice';
import { Untrusted } from '@/components/ui/code';
import { EmptyState } from '@/components/ui/empty-state';
import { Field } from '@/components/ui/field';
import { Select } from '@/components/ui/input';
import { Section } from '@/components/ui/page';
import type { Approvals, ApprovedTool, Catalog } from '@/server/console/policy/schemas';
import { type Draft, useDraft } from '../draft/use-draft';
import { DeciderField, ScopeField } from '../fields/scope-field';
import { useGuardrailsDraft } from '../guardrails/draft';
import { faultsUnder, useFaults } from '../hooks';
import { PolicyScreen } from '../policy-screen';
import { TestBox } from '../test-box/test-box';
import { APPROVALS } from './draft';
import { ToolDialog } from './tool-dialog';

const WAITS = [60, 300, 900, 3600, 4 * 3600, 8 * 3600, MAX_WAIT_SECONDS];

interface SectionProps {
  draft: Draft<Approvals>;
  approvals: Approvals;
  catalog: Catalog;
}

export function ApprovalsScreen(): ReactNode {
  const draft = useDraft(APPROVALS);
  return (
    <PolicyScreen draft={draft} description="What an agent must ask for, who answers, and how long it waits.">
      {(approvals, catalog) => (
        <>
          <Installs {...{ draft, approvals, catalog }} />
          <Tools {...{ draft, approvals, catalog }} />
          <Wait {...{ draft, approvals, catalog }} />
          <TestBox samples={['npm install -g typescript', 'npm install -D vitest', 'git push']} />
        </>
      )}
    </PolicyScreen>
  );
}

function Installs({ draft, approvals, catalog }: SectionProps): ReactNode {
  const { enabled, decidedBy, scope } = approvals.installs;
  const faults = faultsUnder(useFaults(APPROVALS, draft.unsaved?.content).faults, 'installs');
  const elsewhere = useGuardrailsDraft().rules.filter(
    (rule) => rule.pack === INSTALLS_PACK && (rule.enabled === false || rule.action !== 'ask' || rule.scope),
  );
  const disabled = !draft.canEdit;
  const set = (fields: Partial<Approvals['installs']>): void =>
    draft.edit((now) => ({ ...now, installs: { ...now.installs, ...fields } }));
  return (
    <Section title="Installs">
      <Card className="flex flex-col gap-4">
        <Switch
          label="Ask before tools are installed or changed"
          hint="Global installs (npm -g, pip, cargo) and scripts run straight from the web. A project’s own dependencies never ask."
          checked={enabled}
          onCheckedChange={(on) => set({ enabled: on })}
          disabled={disabled}
        />
        {enabled && (
          <>
            <div className="grid gap-4 border-t pt-4 sm:grid-cols-2">
              <DeciderField value={decidedBy} onChange={(it) => set({ decidedBy: it })} disabled={disabled} />
            </div>
            <ScopeField
              onChange={(it) => set({ scope: it })}
              error={faults.get('scope')}
              {...{ scope, catalog, disabled }}
            />
          </>
        )}
        <p className="border-t pt-3 text-muted text-xs">
          An exemption switches off nothing else. System-wide installs always go to an owner, since accounts have no
          sudo.
        </p>
        {elsewhere.length > 0 && (
          <Callout>
            <p>
              <Link className="link" href="/settings/guardrails">
                Guardrails
              </Link>{' '}
              changes what happens for: {elsewhere.map(titleOf).join(', ')}.
            </p>
          </Callout>
        )}
      </Card>
    </Section>
  );
}

function Tools({ draft, approvals, catalog }: SectionProps): ReactNode {
  const [opened, setOpened] = useState<{ tool?: ApprovedTool }>();

  function replace(old: ApprovedTool | undefined, ...replacement: ApprovedTool[]): void {
    draft.edit((now) => {
      const index = now.tools.findIndex((tool) => old && toolRuleId(tool) === toolRuleId(old));
      return { ...now, tools: now.tools.toSpliced(index < 0 ? now.tools.length : index, 1, ...replacement) };
    });
  }

  const add = draft.canEdit && (
    <Button icon={Plus} disabled={approvals.tools.length >= POLICY_LIMITS.tools} onClick={() => setOpened({})}>
      Add tool
    </Button>
  );
  return (
    <Section title="Further tools that need approval" actions={add}>
      {approvals.tools.length === 0 ? (
        <EmptyState icon={BadgeCheck} title="No further tools">
          {draft.canEdit ? 'Add' : 'An owner can add'} an MCP server, web fetches, git push or a deploy script.
        </EmptyState>
      ) : (
        <List>
          {approvals.tools.map((tool) => {
            const name = <Untrusted>{toolName(tool)}</Untrusted>;
            const details = [describeScope(tool.scope, catalog), whenItAsks(tool)].filter(Boolean).join(' · ');
            return (
              <Row key={toolRuleId(tool)}>
                <RowText
                  title={draft.canEdit ? <RowButton onClick={() => setOpened({ tool })}>{name}</RowButton> : name}
                >
                  <Untrusted>{details}</Untrusted>
                </RowText>
                <Badge>{DECIDER_WORDS[tool.decidedBy]}</Badge>
                {draft.canEdit && (
                  <IconButton icon={Trash2} label={`Remove ${toolName(tool)}`} onClick={() => replace(tool)} />
                )}
              </Row>
            );
          })}
        </List>
      )}
      {opened && (
        <ToolDialog
          {...{ approvals, catalog }}
          tool={opened.tool}
          onDone={(tool) => replace(opened.tool, tool)}
          onClose={() => setOpened(undefined)}
        />
      )}
    </Section>
  );
}

function Wait({ draft, approvals: { waitSeconds } }: SectionProps): ReactNode {
  const choices = new Set(
    [...WAITS, waitSeconds, draft.saved.data?.waitSeconds ?? waitSeconds].toSorted((a, b) => a - b),
  );
  return (
    <Section title="Waiting">
      <Card>
        <Field
          label="How long a request waits"
          hint="If nobody answers in time, the call does not run and the agent is told so."
        >
          <Select
            className="sm:w-48"
            disabled={!draft.canEdit}
            value={waitSeconds}
            onChange={({ target }) => draft.edit((now) => ({ ...now, waitSeconds: Number(target.value) }))}
          >
            {[...choices].map((seconds) => (
              <option key={seconds} value={seconds}>
                {describeWait(seconds)}
              </option>
            ))}
          </Select>
        </Field>
      </Card>
    </Section>
  );
}
