import { Check, Globe, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { POLICY_LIMITS } from '@/common/limits';
import { entryKey, entryName } from '@/common/policy/hosts';
import { describeScope } from '@/common/policy/labels';
import { ActionBadge, Badge } from '@/components/ui/badge';
import { Button, IconButton } from '@/components/ui/button';
import { List, Row, RowButton, RowText } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Section } from '@/components/ui/page';
import type { HostEntry, Network } from '@/guard/network/list';
import type { Catalog } from '@/server/console/policy/schemas';
import type { Draft } from '../draft/use-draft';
import { HostDialog } from './host-dialog';

interface HostListProps {
  draft: Draft<Network>;
  network: Network;
  catalog: Catalog;
}

export function HostList({ draft, network, catalog }: HostListProps): ReactNode {
  const [opened, setOpened] = useState<{ entry?: HostEntry }>();

  function replace(old: HostEntry | undefined, ...replacement: HostEntry[]): void {
    draft.edit((now) => {
      const others = now.hosts.filter((entry) => !old || entryKey(entry) !== entryKey(old));
      return { ...now, hosts: [...others, ...replacement] };
    });
  }

  const add = draft.canEdit && (
    <Button icon={Plus} disabled={network.hosts.length >= POLICY_LIMITS.hosts} onClick={() => setOpened({})}>
      Add host
    </Button>
  );
  return (
    <Section title="Your list" description="The most specific entry decides." actions={add}>
      {network.hosts.length === 0 ? (
        <EmptyState icon={Globe} title="No hosts yet">
          {draft.canEdit ? 'Add' : 'An owner can add'} an API, a staging server or a registry of your own.
        </EmptyState>
      ) : (
        <List>
          {network.hosts
            .toSorted((a, b) => entryKey(a).localeCompare(entryKey(b)))
            .map((entry) => {
              const { host, ports, action, scope } = entry;
              const name = <span className="font-mono">{host}</span>;
              const where = ports ? `${ports.length > 1 ? 'Ports' : 'Port'} ${ports.join(', ')}` : 'Every port';
              return (
                <Row key={entryKey(entry)}>
                  <RowText
                    title={draft.canEdit ? <RowButton onClick={() => setOpened({ entry })}>{name}</RowButton> : name}
                  >
                    {[where, describeScope(scope, catalog)].filter(Boolean).join(' · ')}
                  </RowText>
                  {action === 'allow' ? (
                    <Badge tone="success" icon={Check}>
                      Allow
                    </Badge>
                  ) : (
                    <ActionBadge action={action} />
                  )}
                  {draft.canEdit && (
                    <IconButton icon={Trash2} label={`Remove ${entryName(entry)}`} onClick={() => replace(entry)} />
                  )}
                </Row>
              );
            })}
        </List>
      )}
      {opened && (
        <HostDialog
          {...{ network, catalog }}
          original={opened.entry}
          onDone={(entry) => replace(opened.entry, entry)}
          onClose={() => setOpened(undefined)}
        />
      )}
    </Section>
  );
}
