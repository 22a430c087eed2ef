import { Radar } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { describeTraffic, hostAndPort, withAllowed } from '@/common/policy/hosts';
import { counted } from '@/common/text';
import { api, call } from '@/components/api/client';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { ErrorCallout } from '@/components/ui/callout';
import { List, Row, RowText } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Section } from '@/components/ui/page';
import { RelativeTime } from '@/components/ui/time';
import type { Network } from '@/guard/network/list';
import type { Reason } from '@/guard/network/reasons';
import type { SeenHost } from '@/server/console/network/schemas';
import type { Draft } from '../draft/use-draft';
import { useLiveAnswer } from '../hooks';

const ROWS_PER_STEP = 20;

const STANDINGS: Record<Reason, string> = {
  forbidden: 'Never allowed',
  denied: 'Denied by your list',
  private: 'Private address',
  listed: 'Your list asks',
  telemetry: 'Telemetry',
  unlisted: 'Not on the list',
  fetch: 'Fetch tool',
  'set-up': 'Set-up command',
  'git-ssh': 'SSH to the git host',
};

/** Not those that the list has an entry for, which are changed there. */
const ALLOWABLE: (Reason | undefined)[] = ['private', 'git-ssh', 'unlisted', 'fetch', 'set-up', 'telemetry'];

/** The hosts of the latest sessions, as the draft would take them. Rows keep their places while it changes. */
export function SeenHosts({ draft, network }: { draft: Draft<Network>; network: Network }): ReactNode {
  const { answer, error } = useLiveAnswer('seen hosts', { network }, (json) =>
    call<{ items: SeenHost[] }>(api.network.seen.$post({ json })),
  );
  const [shown, setShown] = useState(ROWS_PER_STEP);
  const hosts = answer?.items ?? [];
  const allow = (chosen: SeenHost[]): void =>
    draft.edit((now) => chosen.reduce((list, host) => withAllowed(list, host), now));
  // One that was only ever refused may have been rejected on purpose.
  const reached = hosts.filter(({ reason, connections }) => reason === 'unlisted' && connections > 0);
  return (
    <Section
      title="Reached or refused"
      description="In the latest sessions."
      actions={
        reached.length > 1 && (
          <Button onClick={() => allow(reached)}>Allow the {reached.length} that were reached</Button>
        )
      }
    >
      <ErrorCallout error={error} />
      {answer && hosts.length === 0 && (
        <EmptyState icon={Radar} title="No connections yet">
          Hosts appear here as sessions connect to them.
        </EmptyState>
      )}
      {hosts.length > 0 && (
        <List>
          {hosts.slice(0, shown).map((host) => (
            <SeenRow key={hostAndPort(host)} host={host} onAllow={() => allow([host])} />
          ))}
        </List>
      )}
      {hosts.length > shown && (
        <Button onClick={() => setShown(shown + 4 * ROWS_PER_STEP)}>Show more ({hosts.length - shown} left)</Button>
      )}
    </Section>
  );
}

function SeenRow({ host, onAllow }: { host: SeenHost; onAllow(): void }): ReactNode {
  const { reason, privateAddress, sessions, lastAt } = host;
  const title = (
    <>
      <span className="font-mono">{hostAndPort(host)}</span>
      <Badge tone={reason ? 'neutral' : 'success'}>{reason ? STANDINGS[reason] : 'Allowed'}</Badge>
    </>
  );
  return (
    <Row>
      <RowText title={title}>
        {privateAddress && privateAddress !== host.host && `${privateAddress} · `}
        {counted(sessions, 'session')} · {describeTraffic(host)} · <RelativeTime time={lastAt} />
      </RowText>
      {ALLOWABLE.includes(reason) && (
        <Button size="sm" aria-label={`Allow ${hostAndPort(host)}`} onClick={onAllow}>
          Allow
        </Button>
      )}
    </Row>
  );
}
