import type { ReactNode } from 'react';
import { formatCost, formatTokens } from '@/common/usage';
import { Untrusted } from '@/components/ui/code';
import type { UsageRow } from '@/server/console/usage/schemas';

interface UsageTableProps {
  heading: string;
  rows: UsageRow[];
  /** Makes each name a button. */
  onChoose?(row: UsageRow): void;
}

const NUMBERS: Record<string, (row: UsageRow) => string> = {
  Requests: ({ requests }) => requests.toLocaleString(),
  Input: ({ inputTokens }) => formatTokens(inputTokens),
  'From cache': ({ cacheReadTokens }) => formatTokens(cacheReadTokens),
  Output: ({ outputTokens }) => formatTokens(outputTokens),
};

export function UsageTable({ heading, rows, onChoose }: UsageTableProps): ReactNode {
  return (
    <div className="rounded-lg border bg-surface">
      <table className="w-full text-right tabular-nums [&_:is(td,th)]:px-4 [&_:is(td,th)]:py-2">
        <thead className="text-muted text-xs [&_th]:font-normal">
          <tr>
            <th className="text-left">{heading}</th>
            {Object.keys(NUMBERS).map((label) => (
              <th key={label} className="max-sm:hidden">
                {label}
              </th>
            ))}
            <th>Cost</th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.key} className="border-t">
              <th scope="row" className="wrap-anywhere text-left font-medium">
                {onChoose ? (
                  <button type="button" className="link text-left" onClick={() => onChoose(row)}>
                    <Untrusted>{row.name}</Untrusted>
                  </button>
                ) : (
                  <Untrusted>{row.name}</Untrusted>
                )}
              </th>
              {Object.entries(NUMBERS).map(([label, format]) => (
                <td key={label} className="text-muted max-sm:hidden">
                  {format(row)}
                </td>
              ))}
              <td>{formatCost(row)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
