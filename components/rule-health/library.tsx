import dynamic from 'next/dynamic';
import type { ReactNode } from 'react';
import { Card, Facts } from '@/components/ui/card';
import type { LibrarySize } from '@/server/console/rule-health/schemas';

const LibraryChart = dynamic(async () => (await import('./charts')).LibraryChart, { ssr: false });

export function Library({ sizes }: { sizes: LibrarySize[] }): ReactNode {
  const { own = 0, builtIn = 0 } = sizes.at(-1) ?? {};
  const retired = Math.max(...sizes.map((size) => size.own), 0) - own;
  return (
    <Card className="space-y-4">
      <Facts
        facts={{
          'Your own': <Figure dot="bg-accent-solid">{own}</Figure>,
          'Built in': <Figure dot="bg-muted">{builtIn}</Figure>,
          'Since the peak': retired > 0 && <span className="font-semibold text-lg text-success">{retired} fewer</span>,
        }}
      />
      <div className="h-64">
        <LibraryChart sizes={sizes} />
      </div>
      <p className="text-muted">
        Shrinking is success. Every rule assumes that a model cannot do something by itself, and those assumptions
        expire.
      </p>
    </Card>
  );
}

function Figure({ dot, children }: { dot: string; children: number }): ReactNode {
  return (
    <span className="flex items-center gap-1.5 font-semibold text-lg">
      <span className={`size-2 rounded-full ${dot}`} />
      {children}
    </span>
  );
}
