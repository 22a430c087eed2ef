// Import this only with `next/dynamic`: the charting library is large.
import type { ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import { DAY_MS } from '@/common/analytics';
import { dayOf, formatCost, formatUsd, NO_USAGE } from '@/common/usage';
import { ACCENT, AXIS, dayLabel, FRAME, TOOLTIP } from '@/components/ui/chart-style';
import type { UsageRow } from '@/server/console/usage/schemas';

export function CostChart({ from, to, days }: { from: string; to: string; days: UsageRow[] }): ReactNode {
  const byDay = new Map(days.map((day) => [day.key, day]));
  const data = [];
  for (let time = Date.parse(from); time <= Date.parse(to); time += DAY_MS)
    data.push({ ...(byDay.get(dayOf(time)) ?? NO_USAGE), label: dayLabel(time) });
  return (
    <BarChart {...FRAME} data={data} title="Cost by day">
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis {...AXIS} dataKey="label" minTickGap={32} />
      <YAxis {...AXIS} width="auto" tickFormatter={formatUsd} />
      <Tooltip
        {...TOOLTIP}
        cursor={{ fill: 'var(--color-subtle)' }}
        formatter={(_value, _name, { payload }) => formatCost(payload)}
      />
      <Bar
        dataKey="pricedUsd"
        name="Cost"
        fill={ACCENT}
        radius={[2, 2, 0, 0]}
        maxBarSize={48}
        isAnimationActive={false}
      />
    </BarChart>
  );
}
