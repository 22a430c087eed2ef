'use client';

import type { ReactNode } from 'react';
import { queryKeys } from '@/common/query-keys';
import { api, call } from '@/components/api/client';
import { TextField } from '@/components/forms/fields';
import { Form, Submit } from '@/components/forms/form';
import { useSavedForm } from '@/components/forms/use-saved-form';
import { Card } from '@/components/ui/card';
import { Section } from '@/components/ui/page';
import { QueryState } from '@/components/ui/query-state';
import type { GitAuthor } from '@/server/console/account/schemas';
import { removeGitToken, storeGitToken, useGit, useVariables } from './hooks';
import { OWN_VARIABLE, SignInsSection } from './sign-ins';
import { StoredValues } from './stored-values';
import type { ValueKind } from './value-kind';

const GIT_TOKEN: ValueKind = {
  noun: 'git token',
  nameLabel: 'Server',
  namePlaceholder: 'github.com',
  valueLabel: 'Token',
  valueHint: 'Your agents can use it, so let it reach only the repositories that they work on.',
  store: storeGitToken,
  remove: removeGitToken,
};

/** What a person's sessions work with. */
export function AccountKeys(): ReactNode {
  return (
    <>
      <SignInsSection />
      <QueryState query={useVariables()}>
        {(items) => (
          <StoredValues
            title="Variables"
            description="They reach your sessions and nobody else’s. Secrets are masked in Activity."
            kind={OWN_VARIABLE}
            items={items}
          />
        )}
      </QueryState>
      <QueryState query={useGit()}>
        {({ tokens, author }) => (
          <>
            <StoredValues
              title="Git tokens"
              description="For cloning and pushing. A session gets only the one for its project’s server."
              kind={GIT_TOKEN}
              items={tokens}
            />
            <AuthorSection author={author} />
          </>
        )}
      </QueryState>
    </>
  );
}

function AuthorSection({ author }: { author: GitAuthor }): ReactNode {
  const form = useSavedForm({
    saved: author,
    queryKey: queryKeys.git,
    send: (json) => call(api.account.git.author.$put({ json })),
    announcement: 'Author saved',
  });
  return (
    <Section title="Commit author" description="The name on commits made in your sessions.">
      <Card>
        <Form form={form}>
          <div className="grid gap-4 sm:grid-cols-2">
            <TextField label="Commit as" {...form.field('name')} />
            <TextField label="Commit address" {...form.field('email')} />
          </div>
          <Submit form={form} className="self-start">
            Save author
          </Submit>
        </Form>
      </Card>
    </Section>
  );
}
