'use client';

import { KeyRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { List, Row, RowText } from '@/components/ui/card';
import { Section } from '@/components/ui/page';
import { QueryState } from '@/components/ui/query-state';
import { toast } from '@/components/ui/toast';
import type { AgentSignIn } from '@/server/console/account/schemas';
import { markVariable, removeVariable, storeVariable, useSignIns, useSignInTerminal, useVariables } from './hooks';
import { ValueDialog } from './value-dialog';
import { VARIABLE_WORDS, type ValueKind } from './value-kind';

export const OWN_VARIABLE: ValueKind = {
  ...VARIABLE_WORDS,
  store: storeVariable,
  mark: markVariable,
  remove: removeVariable,
};

export function SignInsSection(): ReactNode {
  const signIns = useSignIns();
  const stored = useVariables().data ?? [];
  const describe = ({ variables, signedIn, installed, keyOwner }: AgentSignIn): string => {
    const key = variables.find(({ name, signsIn }) => signsIn && stored.some((item) => item.name === name));
    if (!installed) return 'Not installed. An owner can install it in Settings → Agents.';
    if (key) return `With your stored ${key.name}`;
    if (keyOwner === 'team') return 'With the team’s key. A key or login of your own would take its place.';
    if (signedIn) return keyOwner ? 'With your stored key' : 'With a login kept in your Linux account';
    const hasBaseUrl = variables.some(({ name }) => stored.some((item) => item.name === name));
    return hasBaseUrl
      ? 'Your own base URL is never sent the team’s key. Store a key for it, or sign in.'
      : 'Sign in with your subscription, or store a key.';
  };
  return (
    <Section
      title="Agent sign-in"
      description="Your sessions use your own subscription or key, or else the team’s key."
    >
      <QueryState query={signIns}>
        {(agents) => (
          <List>
            {agents.map((agent) => (
              <Row key={agent.id} className="flex-wrap *:first:basis-48">
                <RowText
                  title={
                    <>
                      {agent.name}
                      <Badge dot tone={agent.signedIn ? 'success' : 'neutral'}>
                        {agent.signedIn ? 'Signed in' : 'Signed out'}
                      </Badge>
                    </>
                  }
                >
                  {describe(agent)}
                </RowText>
                <div className="flex gap-2">
                  <TerminalButton agent={agent} />
                  <KeyButton agent={agent} />
                </div>
              </Row>
            ))}
          </List>
        )}
      </QueryState>
    </Section>
  );
}

/** For the New session dialog. */
export function SignInNotice({ agent: id, projectId }: { agent: string; projectId: string }): ReactNode {
  const agent = useSignIns(projectId).data?.find((candidate) => candidate.id === id);
  if (!agent?.installed) return null;
  if (agent.keyOwner && agent.keyOwner !== 'person')
    return <p className="-mt-2 text-muted text-xs">This session will use the {agent.keyOwner}’s key.</p>;
  if (agent.signedIn) return null;
  return (
    <Callout
      tone="accent"
      icon={KeyRound}
      title={`You are not signed in to ${agent.name}`}
      action={<KeyButton agent={agent} />}
    >
      Store a key, or start anyway: the session will wait for you to sign in at its terminal.
    </Callout>
  );
}

function TerminalButton({ agent }: { agent: AgentSignIn }): ReactNode {
  const terminal = useSignInTerminal();
  if (!agent.installed) return null;
  return (
    <Button
      size="sm"
      aria-label={`Sign in to ${agent.name}`}
      loading={terminal.isPending || terminal.isSuccess}
      onClick={() => terminal.mutate(agent.id, { onError: (error) => toast.error(error.message) })}
    >
      Sign in
    </Button>
  );
}

function KeyButton({ agent }: { agent: AgentSignIn }): ReactNode {
  const [storing, setStoring] = useState(false);
  const stored = useVariables().data;
  const title = `Store a key for ${agent.name}`;
  return (
    <>
      <Button size="sm" aria-label={title} onClick={() => setStoring(true)}>
        Store a key
      </Button>
      {storing && (
        <ValueDialog
          kind={OWN_VARIABLE}
          title={title}
          choices={agent.variables.map((choice) => ({
            ...choice,
            stored: stored?.find(({ name }) => name === choice.name),
          }))}
          onClose={() => setStoring(false)}
        />
      )}
    </>
  );
}
