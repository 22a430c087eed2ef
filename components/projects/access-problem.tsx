import type { ReactNode } from 'react';
import { GitTokenPrompt } from '@/components/account/git-token-prompt';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import type { RepositoryAccess } from '@/server/console/projects/schemas';

interface AccessProblemProps {
  repository: string;
  problem: RepositoryAccess['problem'];
  onRetry: () => unknown;
}

/** Why a repository cannot be read, with the way to mend it. */
export function AccessProblem({ repository, problem, onRetry }: AccessProblemProps): ReactNode {
  if (!problem) return null;
  if (problem.needsToken) return <GitTokenPrompt repository={repository} problem={problem.message} onSaved={onRetry} />;
  const retry = (
    <Button size="sm" onClick={onRetry}>
      Try again
    </Button>
  );
  return (
    <Callout tone="danger" action={retry}>
      {problem.message}
    </Callout>
  );
}
