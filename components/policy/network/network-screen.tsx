'use client';

import type { ReactNode } from 'react';
import { DEFAULT_HOSTS, TELEMETRY_HOSTS } from '@/common/policy/default-hosts';
import { sentenceCase } from '@/common/policy/labels';
import { NETWORK_SETTINGS, type NetworkSetting } from '@/common/policy/network-changes';
import { useStatus } from '@/components/api/me';
import { Callout } from '@/components/ui/callout';
import { Card, List, Row, RowText } from '@/components/ui/card';
import { Segmented } from '@/components/ui/choice';
import { Disclosure } from '@/components/ui/disclosure';
import { Section } from '@/components/ui/page';
import type { Network } from '@/guard/network/list';
import { type Draft, useDraft } from '../draft/use-draft';
import { PolicyScreen } from '../policy-screen';
import { TestBox } from '../test-box/test-box';
import { NETWORK } from './draft';
import { HostList } from './host-list';
import { SeenHosts } from './seen-hosts';

const ALLOW_ASK_DENY = {
  allow: 'Allowed, and logged.',
  ask: 'The session’s person is asked, once for each host.',
  deny: 'Refused, and the agent is told why.',
};

const CHOICES: { [Setting in NetworkSetting]: Record<Network[Setting], string> } = {
  unlisted: {
    monitor: 'Allowed, and logged, so that you can build the list from what sessions use.',
    ask: ALLOW_ASK_DENY.ask,
    deny: ALLOW_ASK_DENY.deny,
  },
  fetchTool: ALLOW_ASK_DENY,
  setUp: ALLOW_ASK_DENY,
};

export function NetworkScreen(): ReactNode {
  const draft = useDraft(NETWORK);
  const isUnfiltered = useStatus().data?.namespaces === false;
  return (
    <PolicyScreen draft={draft} description="Which hosts sessions can reach, and what happens when they try another.">
      {(network, catalog) => (
        <>
          {isUnfiltered && (
            <Callout title="This machine does not filter the network">
              Its sessions have no sandbox, so they reach any host. Settings → Sandbox says why.
            </Callout>
          )}
          <Settings {...{ draft, network }} />
          <HostList {...{ draft, network, catalog }} />
          {draft.canEdit && <SeenHosts {...{ draft, network }} />}
          <TestBox
            samples={['curl https://example.com', 'psql -h 10.0.0.5', 'git clone https://github.com/acme/shop']}
          />
          <BuiltIn />
        </>
      )}
    </PolicyScreen>
  );
}

function Settings({ draft, network }: { draft: Draft<Network>; network: Network }): ReactNode {
  return (
    <Section
      title="Public hosts"
      description="Whatever you choose here, a private address or this machine needs an owner."
    >
      <List>
        {(Object.keys(CHOICES) as NetworkSetting[]).map((setting) => {
          const choices: Record<string, string> = CHOICES[setting];
          return (
            <Row key={setting} className="max-sm:flex-col max-sm:items-start">
              <RowText title={NETWORK_SETTINGS[setting]}>{choices[network[setting]]}</RowText>
              <Segmented
                label={NETWORK_SETTINGS[setting]}
                options={Object.keys(choices).map((value) => ({
                  value,
                  label: sentenceCase(value),
                  disabled: !draft.canEdit,
                }))}
                value={network[setting]}
                onValueChange={(choice) => draft.edit((now) => ({ ...now, [setting]: choice }))}
              />
            </Row>
          );
        })}
      </List>
    </Section>
  );
}

function BuiltIn(): ReactNode {
  const groups = [...DEFAULT_HOSTS, { title: 'Telemetry, refused in silence', hosts: TELEMETRY_HOSTS }];
  return (
    <Section
      title="Built in"
      description="The project’s git host, the agents’ providers and the package registries need no entry. Your list outranks these."
    >
      <Card>
        <Disclosure title="Show the hosts">
          {groups.map(({ title, hosts }) => (
            <RowText key={title} title={title}>
              <span className="font-mono">{hosts.join(', ')}</span>
            </RowText>
          ))}
        </Disclosure>
      </Card>
    </Section>
  );
}
