'use client';

import { Download, FileDiff, GitPullRequestArrow, RefreshCw, Upload } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { counted } from '@/common/text';
import { useCan } from '@/components/api/me';
import { Badge } from '@/components/ui/badge';
import { Button, ButtonLink, IconButton } from '@/components/ui/button';
import { Callout, ErrorCallout } from '@/components/ui/callout';
import { Code, Untrusted } from '@/components/ui/code';
import { EmptyState } from '@/components/ui/empty-state';
import { QueryState } from '@/components/ui/query-state';
import type { ChangesView } from '@/server/console/changes/schemas';
import type { SessionView } from '@/server/console/sessions/schemas';
import { FileChanges, LineCounts } from './file-changes';
import { useChanges, useDownloadPatch } from './hooks';
import { PushDialog } from './push-dialog';

export function ChangesTab({ session }: { session: SessionView }): ReactNode {
  if (session.deletedAt) {
    return (
      <EmptyState icon={FileDiff} title="The checkout was deleted">
        Activity still shows what the session did.
      </EmptyState>
    );
  }
  if (session.baseCommit) return <Changes session={session} />;
  return (
    <EmptyState icon={FileDiff} title="No checkout yet">
      {session.endedAt
        ? 'Resume the session to check the project out.'
        : 'Changes appear once the project is checked out.'}
    </EmptyState>
  );
}

function Changes({ session }: { session: SessionView }): ReactNode {
  const query = useChanges(session);
  const patch = useDownloadPatch(session);
  const refresh = (): void => void query.refetch();
  return (
    <QueryState query={query}>
      {(changes) =>
        changes.fileCount === 0 && changes.commits.length === 0 && changes.repositories.length === 0 ? (
          <EmptyState
            icon={FileDiff}
            title="Nothing has changed yet"
            action={
              <Button icon={RefreshCw} loading={query.isFetching} onClick={refresh}>
                Look again
              </Button>
            }
          >
            What the agent edits, adds or commits shows here.
          </EmptyState>
        ) : (
          <>
            <div className="flex flex-wrap items-center gap-2">
              <Summary session={session} changes={changes} />
              <IconButton icon={RefreshCw} label="Refresh" disabled={query.isFetching} onClick={refresh} />
              <Button
                variant={changes.remote ? 'secondary' : 'primary'}
                icon={Download}
                loading={patch.isPending}
                onClick={() => patch.mutate()}
              >
                Download patch
              </Button>
              <RemoteActions session={session} changes={changes} />
            </div>
            <ErrorCallout error={patch.error} />
            {changes.repositories.length > 0 && <InnerRepositories paths={changes.repositories} />}
            {changes.commits.length > 0 && (
              <details className="text-muted">
                <summary className="w-fit cursor-pointer rounded-sm py-0.5">
                  {counted(changes.commits.length, 'commit')}
                </summary>
                <ul className="wrap-anywhere mt-1 space-y-0.5 pl-4 text-fg">
                  {changes.commits.map((subject, index) => (
                    <li key={index}>
                      <Untrusted>{subject}</Untrusted>
                    </li>
                  ))}
                </ul>
              </details>
            )}
            {changes.fileCount > 0 && <FileChanges {...changes} />}
            {changes.leftOut.length > 0 && (
              <p className="flex flex-wrap items-center gap-1.5 text-muted text-xs">
                Left out of commits and patches:
                {changes.leftOut.map((file) => (
                  <Code key={file}>{file}</Code>
                ))}
              </p>
            )}
          </>
        )
      }
    </QueryState>
  );
}

function InnerRepositories({ paths }: { paths: string[] }): ReactNode {
  return (
    <Callout title="Submodules and nested repositories">
      <p className="flex flex-wrap items-center gap-1.5">
        A push or patch leaves out the files in
        {paths.map((folder) => (
          <Code key={folder}>{folder}</Code>
        ))}
      </p>
      <p>Have the agent commit and push in each of them first.</p>
    </Callout>
  );
}

interface PartProps {
  session: SessionView;
  changes: ChangesView;
}

function isAllPushed({ pushed, uncommitted }: ChangesView): boolean {
  return pushed === 'all' && !uncommitted;
}

function Summary({ session, changes }: PartProps): ReactNode {
  return (
    <div className="min-w-0 flex-1 basis-64">
      <p className="flex flex-wrap items-center gap-2 font-medium">
        {counted(changes.fileCount, 'file')} changed
        <LineCounts files={changes.files} />
        {changes.remote && (isAllPushed(changes) ? <Badge tone="success">Pushed</Badge> : <Badge>Not pushed</Badge>)}
      </p>
      <p className="wrap-anywhere text-muted text-xs">
        Since {session.baseBranch} at <span className="font-mono">{changes.baseCommit.slice(0, 7)}</span>
        {!changes.remote && '. This project has no remote to push to: download the patch, and run git apply on it.'}
      </p>
    </div>
  );
}

function RemoteActions({ session, changes }: PartProps): ReactNode {
  const [pushing, setPushing] = useState(false);
  const mayPush = useCan()('session.change', session);
  const { remote, pushed, uncommitted } = changes;
  if (!remote) return null;
  const done = isAllPushed(changes);
  return (
    <>
      {pushed !== 'never' && (
        <ButtonLink
          variant={done ? 'primary' : 'secondary'}
          icon={GitPullRequestArrow}
          href={remote.pullRequestUrl}
          target="_blank"
          rel="noreferrer"
        >
          Open a pull request
        </ButtonLink>
      )}
      {mayPush && (
        <Button variant={done ? 'secondary' : 'primary'} icon={Upload} onClick={() => setPushing(true)}>
          {uncommitted ? 'Commit and push' : done ? 'Push again' : 'Push'}
        </Button>
      )}
      {pushing && (
        <PushDialog
          session={session}
          repository={remote.repository}
          commits={uncommitted}
          onClose={() => setPushing(false)}
        />
      )}
    </>
  );
}
