// Import this only with `next/dynamic`: the charting library is large.
import type { ReactNode } from 'react';
import { Area, AreaChart, Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import { DAY_MS } from '@/common/analytics';
import { ACCENT, AXIS, dayLabel, FRAME, TOOLTIP } from '@/components/ui/chart-style';
import type { LibrarySize } from '@/server/console/rule-health/schemas';

export function HitsChart({ from, hits }: { from: string; hits: number[] }): ReactNode {
  const data = hits.map((count, index) => ({
    day: dayLabel(Date.parse(from) + index * DAY_MS),
    Hits: count,
  }));
  return (
    <BarChart {...FRAME} data={data} title="Hits by day">
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis {...AXIS} dataKey="day" minTickGap={32} />
      <YAxis {...AXIS} allowDecimals={false} width="auto" />
      <Tooltip {...TOOLTIP} cursor={{ fill: 'var(--color-subtle)' }} />
      <Bar dataKey="Hits" fill={ACCENT} radius={[2, 2, 0, 0]} isAnimationActive={false} />
    </BarChart>
  );
}

export function LibraryChart({ sizes }: { sizes: LibrarySize[] }): ReactNode {
  const saves = sizes.map((size) => ({ ...size, at: Date.parse(size.at) }));
  const data = [...saves, { ...saves.at(-1), at: Date.now() }];
  const isShort = Date.now() - (saves[0]?.at ?? 0) < 3 * DAY_MS;
  const label = (time: unknown): string =>
    new Date(Number(time)).toLocaleString(undefined, {
      month: 'short',
      day: 'numeric',
      ...(isShort && { hour: 'numeric', minute: '2-digit' }),
    });
  const area = { type: 'stepAfter', stackId: 'rules', fillOpacity: 0.18, isAnimationActive: false } as const;
  return (
    <AreaChart {...FRAME} data={data} title="Rules in force over time">
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis
        {...AXIS}
        dataKey="at"
        type="number"
        domain={['dataMin', 'dataMax']}
        tickFormatter={label}
        minTickGap={32}
      />
      <YAxis {...AXIS} allowDecimals={false} width="auto" />
      <Tooltip {...TOOLTIP} labelFormatter={label} />
      <Area {...area} dataKey="builtIn" name="Built in" stroke="var(--color-muted)" fill="var(--color-muted)" />
      <Area {...area} dataKey="own" name="Your own" stroke={ACCENT} fill={ACCENT} />
    </AreaChart>
  );
}
