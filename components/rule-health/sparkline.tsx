import type { ReactNode } from 'react';

const HEIGHT = 24;

/** Only a hint of the shape. The figures stand beside it. */
export function Sparkline({ values }: { values: number[] }): ReactNode {
  const highest = Math.max(...values, 1);
  const bars = values.map((value, x) =>
    value > 0 ? `M${x} ${HEIGHT}v-${1 + ((HEIGHT - 1) * value) / highest}h.7V${HEIGHT}z` : '',
  );
  return (
    <svg
      aria-hidden="true"
      viewBox={`0 0 ${values.length} ${HEIGHT}`}
      preserveAspectRatio="none"
      className="h-6 w-24 shrink-0 border-line-strong border-b"
    >
      <path d={bars.join('')} className="fill-accent-solid" />
    </svg>
  );
}
