'use client';

import clsx from 'clsx';
import { SearchX } from 'lucide-react';
import { type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import { ACTIONS } from '@/common/actions';
import { ACTION_WORDS, describeScope, ruleFacts, sentenceCase, titleOf, whenItFires } from '@/common/policy/labels';
import { NETWORK_PACK, TOOL_RULE_PREFIX } from '@/common/policy/names';
import { ActionBadge, Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { List, Row, RowButton } from '@/components/ui/card';
import { Untrusted } from '@/components/ui/code';
import { Dialog } from '@/components/ui/dialog';
import { EmptyState } from '@/components/ui/empty-state';
import { SearchInput, Select } from '@/components/ui/input';
import { Section } from '@/components/ui/page';
import type { ExpandedRule } from '@/guard/rules/schemas';
import type { Catalog } from '@/server/console/policy/schemas';
import { FactTable } from '../draft/change-list';
import { useCatalog } from '../hooks';

const ROWS_PER_STEP = 50;
const OWN = 'own';

/** What turns the list into an editor. */
export interface RuleListEditor {
  open(rule: ExpandedRule): void;
  badges(rule: ExpandedRule): ReactNode;
  controls(rule: ExpandedRule): ReactNode;
  packControls(pack: string): ReactNode;
  /** In place of the team's own rules, while there are none. */
  empty: ReactNode;
}

interface RuleListProps {
  rules: ExpandedRule[];
  editor?: RuleListEditor;
}

/** Rules in plain words, grouped by where they come from. Without `editor` it is read-only. */
export function RuleList({ rules, editor }: RuleListProps): ReactNode {
  const catalog = useCatalog().data;
  const [search, setSearch] = useState('');
  const [action, setAction] = useState('');
  const [opened, setOpened] = useState<ExpandedRule>();
  const words = useDeferredValue(search).toLowerCase().split(/\s+/).filter(Boolean);
  const isSearching = words.length > 0;
  const texts = useMemo(
    () => (isSearching ? rules.map((rule) => searchText(rule, catalog)) : []),
    [isSearching, rules, catalog],
  );
  const isFiltered = isSearching || action !== '';
  const found = rules.filter(
    (rule, index) =>
      words.every((word) => texts[index]?.includes(word)) &&
      (action === '' || action === (rule.enabled === false ? 'off' : rule.action)),
  );
  const groups = [
    { name: OWN, title: 'Your team’s rules', description: undefined },
    ...(catalog?.packs ?? []),
    { name: TOOL_RULE_PREFIX, title: 'Tool approvals', description: undefined },
    ...(editor ? [] : [{ name: NETWORK_PACK, title: 'Network', description: undefined }]),
  ];
  const groupOf = ({ id, pack }: ExpandedRule): string =>
    groups.find(({ name }) => name === pack)?.name ??
    (!editor && id.startsWith(TOOL_RULE_PREFIX) ? TOOL_RULE_PREFIX : OWN);

  return (
    <div className="flex flex-col gap-6">
      <div className="flex gap-2">
        <SearchInput
          label="Search rules"
          className="flex-1"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
        <Select
          aria-label="Filter by action"
          className="w-36"
          value={action}
          onChange={({ target }) => setAction(target.value)}
        >
          <option value="">All actions</option>
          {[...ACTIONS, 'off'].map((value) => (
            <option key={value} value={value}>
              {sentenceCase(value)}
            </option>
          ))}
        </Select>
      </div>
      {groups.map(({ name, title, description }) => {
        const members = found.filter((rule) => groupOf(rule) === name);
        if (members.length === 0 && (isFiltered || !editor || name === TOOL_RULE_PREFIX)) return null;
        return (
          <Section key={name} {...{ title, description }} actions={name !== OWN && editor?.packControls(name)}>
            {members.length > 0 && <Rows rules={members} {...{ editor, catalog }} onOpen={editor?.open ?? setOpened} />}
            {members.length === 0 && name === OWN && editor?.empty}
          </Section>
        );
      })}
      {found.length === 0 && (isFiltered || !editor) && (
        <EmptyState icon={SearchX} title={isFiltered ? 'No rule matches' : 'There are no rules'}>
          {isFiltered ? 'Try other words, or another action.' : 'Every call is let through.'}
        </EmptyState>
      )}
      {opened && catalog && (
        <Dialog title={titleOf(opened)} description={ACTION_WORDS[opened.action]} onClose={() => setOpened(undefined)}>
          <FactTable facts={{ ...ruleFacts(opened, catalog), Name: undefined, Id: opened.id }} />
        </Dialog>
      )}
    </div>
  );
}

function searchText(rule: ExpandedRule, catalog?: Catalog): string {
  return [rule.id, ...Object.values(catalog ? ruleFacts(rule, catalog) : {})].join('\n').toLowerCase();
}

function Rows(props: RuleListProps & { catalog?: Catalog; onOpen(rule: ExpandedRule): void }): ReactNode {
  const { rules, editor, catalog, onOpen } = props;
  const [shown, setShown] = useState(ROWS_PER_STEP);
  return (
    <>
      <List>
        {rules.slice(0, shown).map((rule) => {
          const scope = catalog && describeScope(rule.scope, catalog);
          const isOff = rule.enabled === false;
          return (
            <Row key={rule.id} className="max-sm:flex-wrap max-sm:gap-y-1">
              <div className={clsx('wrap-anywhere min-w-0 flex-1', editor && 'max-sm:basis-full')}>
                <div className={`flex flex-wrap items-center gap-x-2 font-medium ${isOff ? 'text-muted' : ''}`}>
                  <RowButton onClick={() => onOpen(rule)}>
                    <Untrusted>{titleOf(rule)}</Untrusted>
                  </RowButton>
                  {isOff && <Badge>Off</Badge>}
                  {editor?.badges(rule)}
                </div>
                <p className="line-clamp-2 text-muted text-xs leading-5">
                  {scope && <span className="text-fg">{scope} · </span>}
                  <Untrusted>{whenItFires(rule, catalog)}</Untrusted>
                </p>
              </div>
              {editor ? editor.controls(rule) : <ActionBadge action={rule.action} />}
            </Row>
          );
        })}
      </List>
      {rules.length > shown && (
        <Button onClick={() => setShown(shown + 4 * ROWS_PER_STEP)}>Show more ({rules.length - shown} left)</Button>
      )}
    </>
  );
}
