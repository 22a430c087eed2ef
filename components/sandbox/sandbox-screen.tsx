'use client';

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { queryKeys } from '@/common/query-keys';
import { useAction } from '@/components/api/action';
import { api, call } from '@/components/api/client';
import { useCan } from '@/components/api/me';
import { Callout, ErrorCallout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { Switch } from '@/components/ui/choice';
import { Page, Section } from '@/components/ui/page';
import { QueryState } from '@/components/ui/query-state';
import { PROTECTIONS, ProtectionList } from './protections';

export function SandboxScreen(): ReactNode {
  const canRequire = useCan()('sandbox.require');
  const settings = useQuery({ queryKey: queryKeys.sandbox, queryFn: () => call(api.sandbox.$get()) });
  const change = useAction({ mutationFn: (required: boolean) => call(api.sandbox.$put({ json: { required } })) });
  return (
    <Page title="Sandbox" width="narrow" description="What a session can reach, whatever its agent runs.">
      <QueryState query={settings}>
        {({ available, fault, required }) => (
          <>
            {!available && (
              <Callout tone="danger" title="This machine cannot give sessions a sandbox">
                {fault ?? 'An owner can see why on this page.'}
              </Callout>
            )}
            <Section title={available ? 'New sessions run in a sandbox' : 'New sessions run on their accounts alone'}>
              <Card>
                <ProtectionList protections={PROTECTIONS[available ? 'sandbox' : 'account']} />
              </Card>
            </Section>
            <Card>
              <Switch
                label="Require the sandbox"
                hint={`No session starts or resumes without one. Those that are running go on.${canRequire ? '' : ' Only owners can change this.'}`}
                checked={required}
                disabled={!canRequire}
                onCheckedChange={(checked) => change.mutate(checked)}
              />
            </Card>
            <ErrorCallout error={change.error} />
          </>
        )}
      </QueryState>
    </Page>
  );
}
