'use client';

import { useMutation } from '@tanstack/react-query';
import { KeyRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { faultAt } from '@/components/api/client';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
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
  const [token, setToken] = useState('');
  const save = useMutation({
    async mutationFn() {
      await storeGitToken(repository, token);
      setToken('');
      await onSaved();
    },
  });
  return (
    <Callout tone="accent" icon={KeyRound} title={problem}>
      <Field
        label="Git token"
        className="pt-1"
        hint="Yours alone, and stored encrypted. Let it read and write this repository, so that your sessions can push."
        error={faultAt(save.error, 'token') ?? save.error?.message}
      >
        <div className="flex gap-2">
          <SecretInput
            value={token}
            onChange={(event) => setToken(event.target.value)}
            onKeyDown={(event) => {
              if (event.key !== 'Enter') return;
              event.preventDefault();
              save.mutate();
            }}
          />
          <Button variant="primary" loading={save.isPending} onClick={() => save.mutate()}>
            Save token
          </Button>
        </div>
      </Field>
    </Callout>
  );
}
