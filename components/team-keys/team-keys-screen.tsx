'use client';

import { useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { CLIS } from '@/common/agents';
import { isModelVariable, PROVIDERS } from '@/common/model-providers';
import { queryKeys } from '@/common/query-keys';
import { StoredValues } from '@/components/account/stored-values';
import { VARIABLE_WORDS, type ValueKind } from '@/components/account/value-kind';
import { api, call } from '@/components/api/client';
import { Page } from '@/components/ui/page';
import { QueryState } from '@/components/ui/query-state';

const { variables } = api.team;

const TEAM_VARIABLE: ValueKind = {
  ...VARIABLE_WORDS,
  noun: 'key',
  choices: CLIS.flatMap(({ provider, variables }) =>
    variables
      .filter(({ name }) => isModelVariable(name))
      .map(({ name, label }) => ({ name, label: `${PROVIDERS[provider].name}: ${label}` })),
  ),
  // The server keeps a key secret, and lets owners read a base URL that holds none.
  store: (name, { value, replaces }) => call(variables[':name'].$put({ param: { name }, json: { value, replaces } })),
  remove: (name) => call(variables[':name'].$delete({ param: { name } })),
};

export function TeamKeysScreen(): ReactNode {
  const stored = useQuery({ queryKey: queryKeys.teamKeys, queryFn: async () => (await call(variables.$get())).items });
  return (
    <Page title="Model keys" description="Sessions use these keys without ever holding them." width="narrow">
      <QueryState query={stored}>
        {(items) => (
          <>
            <StoredValues
              title="For everyone"
              description="Members cannot read them. A key goes to the base URL that you store here, or else to its provider."
              kind={TEAM_VARIABLE}
              items={items}
            />
            <p className="text-muted">
              A person’s own key or login comes first. To give one project a key of its own, store it among the
              variables of that{' '}
              <Link href="/projects" className="link">
                project
              </Link>
              .
            </p>
          </>
        )}
      </QueryState>
    </Page>
  );
}
