'use client';

import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { counted } from '@/common/text';
import { Badge } from '@/components/ui/badge';
import { List } from '@/components/ui/card';
import { Untrusted } from '@/components/ui/code';
import { Diff } from '@/components/ui/diff';
import type { Tone } from '@/components/ui/tone';
import type { DiffView, FileChange } from '@/server/console/changes/schemas';

const STATUS_TONES: Record<FileChange['status'], Tone> = {
  added: 'success',
  deleted: 'danger',
  renamed: 'accent',
  modified: 'neutral',
};
/** The first files start open, unless they are long. */
const OPEN = { files: 20, lines: 300 };

export function LineCounts({ files }: { files: Pick<FileChange, 'lines'>[] }): ReactNode {
  const sum = (kind: 'added' | 'removed'): string =>
    files.reduce((total, { lines }) => total + (lines?.[kind] ?? 0), 0).toLocaleString();
  return (
    <span className="whitespace-nowrap font-mono font-normal text-xs">
      <span className="text-success">+{sum('added')}</span> <span className="text-danger">−{sum('removed')}</span>
    </span>
  );
}

interface FileChangesProps extends DiffView {
  /** A button for each file's row. */
  actionFor?: (file: FileChange) => ReactNode;
}

export function FileChanges({ files, fileCount, actionFor }: FileChangesProps): ReactNode {
  return (
    <List aria-label="Changed files">
      {files.map((file, index) => (
        <File key={file.path} file={file} early={index < OPEN.files} action={actionFor?.(file)} />
      ))}
      {fileCount > files.length && (
        <li className="px-4 py-2.5 text-muted">And {counted(fileCount - files.length, 'more file')}</li>
      )}
    </List>
  );
}

function File({ file, early, action }: { file: FileChange; early: boolean; action?: ReactNode }): ReactNode {
  const { path, oldPath, status, lines, diff } = file;
  const [open, setOpen] = useState(early && Boolean(diff && lines && lines.added + lines.removed <= OPEN.lines));
  return (
    <li>
      <div className="flex items-center">
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="flex min-h-10 min-w-0 flex-1 items-center gap-2 px-3 py-2 text-left -outline-offset-2 hover:bg-subtle/60"
        >
          <ChevronRight className={open ? 'rotate-90 text-muted' : 'text-muted'} />
          <span className="wrap-anywhere min-w-0 flex-1 font-mono text-xs">
            <Untrusted>{oldPath ? `${oldPath} → ${path}` : path}</Untrusted>
          </span>
          {status !== 'modified' && (
            <Badge tone={STATUS_TONES[status]} className="capitalize">
              {status}
            </Badge>
          )}
          {lines && <LineCounts files={[file]} />}
        </button>
        {action && <div className="shrink-0 pr-2">{action}</div>}
      </div>
      {open &&
        (diff ? <Diff diff={diff} className="rounded-none! border-x-0! border-b-0!" /> : <NoLines file={file} />)}
    </li>
  );
}

function NoLines({ file: { lines, diff, secret } }: { file: FileChange }): ReactNode {
  if (secret) return <p className="border-t px-9 py-2.5 text-muted">It holds secrets, so its lines are not shown.</p>;
  const text = diff === undefined ? 'Too much has changed to show this file here.' : 'No lines changed.';
  return <p className="border-t px-9 py-2.5 text-muted">{lines ? text : 'A binary file, or too much to read here.'}</p>;
}
