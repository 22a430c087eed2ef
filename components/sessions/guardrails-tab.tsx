'use client';

import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeWait } from '@/common/policy/labels';
import { RuleList } from '@/components/policy/rules/rule-list';
import { Card, Facts } from '@/components/ui/card';
import { Code } from '@/components/ui/code';
import { QueryState } from '@/components/ui/query-state';
import type { SessionView } from '@/server/console/sessions/schemas';
import { useSnapshot } from './hooks';

export function GuardrailsTab({ session }: { session: SessionView }): ReactNode {
  return (
    <QueryState query={useSnapshot(session)}>
      {({ revision, approvalWaitSeconds, rules }) => (
        <>
          <Card className="space-y-3">
            <div className="flex flex-wrap items-center justify-between gap-2">
              <p className="text-muted">Frozen when the session started. Later saves do not change it.</p>
              <a
                href={`/api/sessions/${session.id}/guardrails`}
                download="guardrails.json"
                className="link flex items-center gap-1.5"
              >
                <Download />
                Download guardrails.json
              </a>
            </div>
            <Facts
              facts={{
                Revision: revision,
                Rules: rules.length,
                'Requests wait': describeWait(approvalWaitSeconds),
                'SHA-256': <Code>{session.snapshotHash}</Code>,
              }}
            />
          </Card>
          <RuleList rules={rules} />
        </>
      )}
    </QueryState>
  );
}
