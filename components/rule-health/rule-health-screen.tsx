'use client';

import { Upload } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { UnsavedBar } from '@/components/policy/draft/unsaved-bar';
import { useGuardrailsDraft } from '@/components/policy/guardrails/draft';
import { Button } from '@/components/ui/button';
import { Page } from '@/components/ui/page';
import { QueryState } from '@/components/ui/query-state';
import { TabPanel, Tabs } from '@/components/ui/tabs';
import { useHealth, useSuggestions } from './hooks';
import { ImportDialog } from './import-dialog';
import { Library } from './library';
import { Rules } from './rules';
import { Suggestions } from './suggestions';

export function RuleHealthScreen(): ReactNode {
  const asked = useSearchParams().get('tab');
  const [days, setDays] = useState('30');
  const [isImporting, setImporting] = useState(false);
  const health = useHealth(days);
  const suggestions = useSuggestions();
  const draft = useGuardrailsDraft();
  const tabs = [
    { value: 'rules', label: 'Rules' },
    {
      value: 'suggestions',
      label: 'Suggestions',
      count: suggestions.data?.items.filter((item) => !item.dismissed).length,
    },
    { value: 'library', label: 'Library size' },
  ];
  const show = (tab: string): void => history.replaceState(null, '', `?tab=${tab}`);
  return (
    <Page
      title="Rule health"
      description="Which rules earn their place."
      actions={
        draft.canEdit && (
          <Button icon={Upload} onClick={() => setImporting(true)}>
            Import history
          </Button>
        )
      }
    >
      <Tabs
        label="Rule health"
        tabs={tabs}
        value={tabs.find(({ value }) => value === asked)?.value ?? 'rules'}
        onValueChange={show}
      >
        <TabPanel value="rules" className="space-y-3">
          <QueryState query={health}>{(view) => <Rules {...{ view, draft, days }} onDays={setDays} />}</QueryState>
        </TabPanel>
        <TabPanel value="suggestions" className="space-y-3">
          <QueryState query={suggestions}>
            {(view) => <Suggestions {...{ view, draft }} onImport={() => setImporting(true)} />}
          </QueryState>
        </TabPanel>
        <TabPanel value="library" className="space-y-3">
          <QueryState query={health}>{({ library }) => <Library sizes={library} />}</QueryState>
        </TabPanel>
      </Tabs>
      {isImporting && <ImportDialog onClose={() => setImporting(false)} onImported={() => show('suggestions')} />}
      <UnsavedBar draft={draft} />
    </Page>
  );
}
