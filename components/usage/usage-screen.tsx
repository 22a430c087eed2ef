'use client';

import { Coins, Download, X } from 'lucide-react';
import dynamic from 'next/dynamic';
import { type ReactNode, useState } from 'react';
import { DAY_MS } from '@/common/analytics';
import { dayOf, formatCost, formatTokens, type Usage } from '@/common/usage';
import { useAction } from '@/components/api/action';
import { api } from '@/components/api/client';
import { useCan } from '@/components/api/me';
import { download } from '@/components/browser/download';
import { Button } from '@/components/ui/button';
import { Card, Facts } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Select } from '@/components/ui/input';
import { Page } from '@/components/ui/page';
import { QueryState } from '@/components/ui/query-state';
import { TabPanel, Tabs } from '@/components/ui/tabs';
import { toast } from '@/components/ui/toast';
import type { ReportQuery, UsageRow } from '@/server/console/usage/schemas';
import { BudgetsSection } from './budgets-section';
import { useReport } from './hooks';
import { PricesSection } from './prices-section';
import { UsageTable } from './usage-table';

const CostChart = dynamic(async () => (await import('./cost-chart')).CostChart, { ssr: false });

const TABS = [
  { value: 'people', label: 'Person' },
  { value: 'projects', label: 'Project' },
  { value: 'models', label: 'Model' },
  { value: 'days', label: 'Day' },
] as const;
type Tab = (typeof TABS)[number]['value'];

const lastDays = (count: number) => (now: number) => ({ from: dayOf(now - (count - 1) * DAY_MS), to: dayOf(now) });
const monthUpTo = (time: number): { from: string; to: string } => ({
  from: `${dayOf(time).slice(0, 8)}01`,
  to: dayOf(time),
});
const PERIODS = {
  'Last 7 days': lastDays(7),
  'Last 30 days': lastDays(30),
  'This month': monthUpTo,
  'Last month': (now: number) => monthUpTo(Date.parse(monthUpTo(now).from) - 1),
  'Last 365 days': lastDays(365),
};
type Period = keyof typeof PERIODS;

export function UsageScreen(): ReactNode {
  const [period, setPeriod] = useState<Period>('Last 30 days');
  const [tab, setTab] = useState<Tab>('people');
  const [chosen, setChosen] = useState<Partial<Record<Tab, UsageRow>>>({});
  const range = PERIODS[period](Date.now());
  const filter = { ...range, personId: chosen.people?.key, projectId: chosen.projects?.key };
  const report = useReport(filter);
  const whose = useCan()('sessions.readAll') ? 'the team’s' : 'your';
  return (
    <Page
      title="Usage"
      description={`What ${whose} sessions spent on stored model keys, by the days of UTC. Agents on a login are not metered.`}
      actions={<ExportButton filter={filter} />}
    >
      <div className="flex flex-wrap items-center gap-2">
        <div className="w-40">
          <Select aria-label="Period" value={period} onChange={({ target }) => setPeriod(target.value as Period)}>
            {Object.keys(PERIODS).map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </div>
        {TABS.filter(({ value }) => chosen[value]).map(({ value, label }) => (
          <Button key={value} icon={X} onClick={() => setChosen({ ...chosen, [value]: undefined })}>
            {label}: {chosen[value]?.name}
          </Button>
        ))}
      </div>
      <QueryState query={report}>
        {(data) =>
          data.total.requests === 0 ? (
            <EmptyState icon={Coins} title="No usage in this period">
              Requests show here once a session uses a stored model key.
            </EmptyState>
          ) : (
            <>
              <Card className="space-y-4">
                <Totals total={data.total} />
                <div className="h-48">
                  <CostChart {...range} days={data.days} />
                </div>
              </Card>
              <Tabs label="Split by" tabs={TABS} value={tab} onValueChange={setTab}>
                {TABS.map(({ value, label }) => (
                  <TabPanel key={value} value={value}>
                    <UsageTable
                      heading={label}
                      rows={value === 'days' ? data.days.toReversed() : data[value]}
                      onChoose={
                        value === 'people' || value === 'projects'
                          ? (row) => setChosen({ ...chosen, [value]: row })
                          : undefined
                      }
                    />
                  </TabPanel>
                ))}
              </Tabs>
            </>
          )
        }
      </QueryState>
      <BudgetsSection />
      <PricesSection unpriced={report.data?.models.filter(({ costUsd }) => costUsd === null) ?? []} />
    </Page>
  );
}

function Totals({ total }: { total: Usage }): ReactNode {
  return (
    <>
      <Facts
        className="[&_dd]:font-semibold [&_dd]:text-lg"
        facts={{
          Cost: formatCost(total),
          Requests: total.requests.toLocaleString(),
          'Input tokens': formatTokens(total.inputTokens),
          'Output tokens': formatTokens(total.outputTokens),
        }}
      />
      {total.incompleteRequests > 0 && (
        <p className="text-muted">
          Requests that ended with no final count: {total.incompleteRequests.toLocaleString()}. The provider may bill
          more for those.
        </p>
      )}
    </>
  );
}

function ExportButton({ filter }: { filter: ReportQuery }): ReactNode {
  const save = useAction({
    async mutationFn() {
      const response = await api.usage.export.$get({ query: filter });
      if (!response.ok) throw new Error('The usage could not be exported.');
      download(`usage-${filter.from}-${filter.to}.csv`, await response.blob());
    },
    onError: (error) => toast.error(error.message),
  });
  return (
    <Button icon={Download} loading={save.isPending} onClick={() => save.mutate()}>
      Export CSV
    </Button>
  );
}
