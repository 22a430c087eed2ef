import clsx from 'clsx';
import { type ReactNode, useState } from 'react';
import { CONNECT_TOOL, MAIN_FIELDS } from '@/common/policy/names';
import { api, call } from '@/components/api/client';
import { ErrorCallout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { Disclosure } from '@/components/ui/disclosure';
import { Field } from '@/components/ui/field';
import { Input, Select, Textarea } from '@/components/ui/input';
import { Section } from '@/components/ui/page';
import type { Named, Trial, TrialView } from '@/server/console/policy/schemas';
import { APPROVALS } from '../approvals/draft';
import { useDraft } from '../draft/use-draft';
import { useGuardrailsDraft } from '../guardrails/draft';
import { useLiveAnswer } from '../hooks';
import { NETWORK } from '../network/draft';
import { readTypedHost } from '../network/typed-host';
import { Outcome } from './outcome';

const TOOLS = {
  Bash: { label: 'Run a command', placeholder: 'Type any command. It is never run.' },
  Read: { label: 'Read a file', placeholder: '.env' },
  Write: { label: 'Write a file', placeholder: 'src/index.ts' },
  WebFetch: { label: 'Fetch a page', placeholder: 'https://example.com' },
  [CONNECT_TOOL]: { label: 'Connect to a host', placeholder: 'db.example.com:5432' },
  other: { label: 'Another tool', placeholder: 'Its input, as JSON: {"repo": "shop"}' },
};

function inputOf(tool: string, text: string): Trial['call']['input'] | undefined {
  if (tool === CONNECT_TOOL) return text.trim() ? readTypedHost(text) : undefined;
  const field = MAIN_FIELDS.get(tool);
  if (field) return text.trim() ? { [field]: text } : undefined;
  try {
    const input = JSON.parse(text || '{}');
    return input?.constructor === Object ? input : undefined;
  } catch {
    return undefined;
  }
}

/** What the drafts together would do to a call. */
export function TestBox({ samples }: { samples: string[] }): ReactNode {
  const { unsaved, rules, catalog } = useGuardrailsDraft();
  const drafts = {
    guardrails: unsaved?.content,
    approvals: useDraft(APPROVALS).unsaved?.content,
    network: useDraft(NETWORK).unsaved?.content,
  };
  const [kind, setKind] = useState<keyof typeof TOOLS>('Bash');
  const [otherTool, setOtherTool] = useState('');
  const [text, setText] = useState('');
  const [subagent, setSubagent] = useState('');
  const [target, setTarget] = useState<Pick<Trial, 'personId' | 'projectId'>>({});

  const tool = kind === 'other' ? otherTool.trim() : kind;
  const input = inputOf(kind, text);
  const trial =
    tool && input ? { call: { tool, input, subagent: subagent.trim() || undefined }, ...drafts, ...target } : undefined;
  const { answer, error, isCurrent } = useLiveAnswer('trial', trial, (json) =>
    call<TrialView>(api.policy.try.$post({ json })),
  );

  return (
    <Section
      title="Test a call"
      description={`What ${Object.values(drafts).some(Boolean) ? 'your draft' : 'the saved rules'} would do.`}
    >
      <Card className="flex flex-col gap-3">
        <div className="flex items-start gap-2 max-sm:flex-col max-sm:items-stretch">
          <Select
            aria-label="Kind of call"
            className="shrink-0 sm:w-44"
            value={kind}
            onChange={({ target }) => setKind(target.value as typeof kind)}
          >
            {Object.entries(TOOLS).map(([name, { label }]) => (
              <option key={name} value={name}>
                {label}
              </option>
            ))}
          </Select>
          {kind === 'other' && (
            <Input
              mono
              aria-label="Tool to test"
              placeholder="mcp__github__merge"
              className="sm:max-w-56"
              value={otherTool}
              onChange={({ target }) => setOtherTool(target.value)}
            />
          )}
          <Textarea
            mono
            rows={1}
            aria-label="Call to test"
            className="field-sizing-content max-h-48 min-h-8 resize-none md:py-[5px]"
            placeholder={TOOLS[kind].placeholder}
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        </div>
        {kind === 'Bash' && text === '' && (
          <div className="flex flex-wrap items-center gap-1.5 text-muted text-xs">
            Try
            {samples.map((sample) => (
              <button
                key={sample}
                type="button"
                className="rounded-sm border px-1.5 py-1 font-mono text-fg hover:bg-subtle"
                onClick={() => setText(sample)}
              >
                {sample}
              </button>
            ))}
          </div>
        )}
        <div
          role="status"
          aria-label="Verdict"
          aria-busy={!isCurrent}
          className={clsx('space-y-3 empty:hidden', !isCurrent && 'opacity-60')}
        >
          {kind === 'other' && !input && <p className="text-muted">The input must be a JSON object.</p>}
          {answer && <Outcome verdict={answer} typed={text} rules={rules} />}
        </div>
        <ErrorCallout error={error} />
        <Disclosure title="As whom">
          <div className="grid gap-4 sm:grid-cols-3">
            <Choice
              label="Person"
              options={catalog?.people.filter(({ removed }) => !removed)}
              onChange={(personId) => setTarget({ ...target, personId })}
            />
            <Choice
              label="Project"
              options={catalog?.projects}
              onChange={(projectId) => setTarget({ ...target, projectId })}
            />
            <Field label="Sub-agent">
              <Input mono placeholder="None" value={subagent} onChange={({ target }) => setSubagent(target.value)} />
            </Field>
          </div>
          <p className="text-muted text-xs">
            With no person and no project, scopes and exemptions are ignored. Calls are judged in /home/agent/project,
            with no look at real files, git or DNS.
          </p>
        </Disclosure>
      </Card>
    </Section>
  );
}

function Choice(props: { label: string; options?: Named[]; onChange(id: string | undefined): void }): ReactNode {
  return (
    <Field label={props.label}>
      <Select onChange={({ target }) => props.onChange(target.value || undefined)}>
        <option value="">None in particular</option>
        {props.options?.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </Select>
    </Field>
  );
}
