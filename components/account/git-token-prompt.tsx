'use client';

import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { useForm } from '@/components/forms/use-form';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { useUnsavedInput } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { storeGitToken } from './hooks';
import { SecretInput } from './secret-input';

interface GitTokenPromptProps {
  repository: string;
  /** What the server said, in words. */
  problem: string;
  /** Tries again what needed the token. */
  onSaved: () => unknown;
}

/** Asks for a git token on the spot, inside another form. */
export function GitTokenPrompt({ repository, problem, onSaved }: GitTokenPromptProps): ReactNode {
  const form = useForm({
    defaultValues: { token: '' },
    async send({ token }): Promise<void> {
      await storeGitToken(repository, { value: token });
      form.reset();
      await onSaved();
    },
  });
  useUnsavedInput(form.isDirty);
  const { error, ...token } = form.field('token');
  return (
    <Callout tone="accent" icon={KeyRound} title={problem}>
      <Field
        label="Git token"
        className="pt-1"
        hint="Yours alone, and stored encrypted. Let it read and write this repository, so that your sessions can push."
        error={error ?? form.error?.message}
      >
        <div className="flex gap-2">
          <SecretInput
            {...token}
            onKeyDown={(event) => {
              if (event.key !== 'Enter') return;
              event.preventDefault();
              form.submit();
            }}
          />
          <Button variant="primary" loading={form.isSending} onClick={form.submit}>
            Save token
          </Button>
        </div>
      </Field>
    </Callout>
  );
}
