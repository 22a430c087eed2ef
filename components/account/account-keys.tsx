'use client';

import type { ReactNode } from 'react';
import { Form, FormError, TextField } from '@/components/api/form';
import { profileOf } from '@/components/people/fields';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Section } from '@/components/ui/page';
import { QueryState } from '@/components/ui/query-state';
import { toast } from '@/components/ui/toast';
import type { GitAuthor } from '@/server/console/account/schemas';
import { removeGitToken, storeGitToken, useGit, useSaveGitAuthor, useVariables } from './hooks';
import { OWN_VARIABLE, SignInsSection } from './sign-ins';
import { StoredValues, type ValueKind } from './stored-values';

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
            description="They reach your sessions and nobody else’s, and are masked in Activity."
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
            <AuthorSection key={JSON.stringify(author)} author={author} />
          </>
        )}
      </QueryState>
    </>
  );
}

function AuthorSection({ author }: { author: GitAuthor }): ReactNode {
  const save = useSaveGitAuthor();
  return (
    <Section title="Commit author" description="The name on commits made in your sessions.">
      <Card>
        <Form onSubmit={(values) => save.mutate(profileOf(values), { onSuccess: () => toast.success('Author saved') })}>
          <div className="grid gap-4 sm:grid-cols-2">
            <TextField label="Commit as" name="name" autoComplete="off" defaultValue={author.name} error={save.error} />
            <TextField
              label="Commit address"
              name="email"
              autoComplete="off"
              defaultValue={author.email}
              error={save.error}
            />
          </div>
          <FormError error={save.error} />
          <Button type="submit" className="self-start" loading={save.isPending}>
            Save author
          </Button>
        </Form>
      </Card>
    </Section>
  );
}
