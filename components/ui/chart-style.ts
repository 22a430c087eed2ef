export const FRAME = { responsive: true, style: { width: '100%', height: '100%' }, margin: { top: 8, right: 12 } };
export const AXIS = { tickLine: false, axisLine: false, tick: { fill: 'var(--color-muted)', fontSize: 11 } };
export const ACCENT = 'var(--color-accent-solid)';
export const TOOLTIP = {
  isAnimationActive: false,
  itemStyle: { color: 'var(--color-fg)', padding: 0 },
  contentStyle: {
    background: 'var(--color-raised)',
    border: '1px solid var(--color-line)',
    borderRadius: 6,
    fontSize: 12,
  },
};

export function dayLabel(time: number): string {
  return new Date(time).toLocaleDateString(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });
}
