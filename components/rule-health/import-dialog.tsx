import { Upload } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { warningsAbout } from '@/common/history-warnings';
import { counted } from '@/common/text';
import { useAction } from '@/components/api/action';
import { Button, Spinner } from '@/components/ui/button';
import { Facts, List, Row, RowText } from '@/components/ui/card';
import { Code, Untrusted } from '@/components/ui/code';
import { ConfirmDialog, Dialog } from '@/components/ui/dialog';
import type { ImportReport } from '@/server/console/history/schemas';
import { uploadHistory, useDeleteImported, useImported } from './hooks';

interface Outcome {
  name: string;
  text: string;
  failed?: boolean;
}

export function ImportDialog({ onClose, onImported }: { onClose(): void; onImported(): void }): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const [leaving] = useState(() => new AbortController());
  const [outcomes, setOutcomes] = useState<Outcome[]>([]);
  const [current, setCurrent] = useState('');
  const imported = useImported().data;
  const upload = useAction({
    async mutationFn(files: File[]) {
      for (const [index, file] of files.entries()) {
        if (leaving.signal.aborted) return;
        setCurrent(`Reading ${file.name}${files.length > 1 ? ` (${index + 1} of ${files.length})` : ''}…`);
        const outcome = await uploadHistory(file, leaving.signal).then(
          (report) => ({ text: describe(report) }),
          (error: Error) => ({ text: error.message, failed: true }),
        );
        setOutcomes((earlier) => [...earlier, { name: file.name, ...outcome }]);
      }
      onImported();
    },
  });
  const close = (): void => {
    leaving.abort();
    onClose();
  };
  const footer = (
    <>
      {!!imported?.calls && !upload.isPending && <DeleteImported calls={imported.calls} />}
      <Button onClick={close}>{upload.isPending ? 'Stop' : 'Done'}</Button>
      <Button variant="primary" icon={Upload} disabled={upload.isPending} onClick={() => picker.current?.click()}>
        Choose files
      </Button>
    </>
  );
  return (
    <Dialog
      title="Import history"
      description={`Past calls feed suggestions and backtests. Only tool calls and their errors are kept, with secrets redacted${imported ? `, for ${counted(imported.retentionDays, 'day')}` : ''}. Importing a file twice adds nothing.`}
      onClose={close}
      footer={footer}
    >
      <Facts
        className="flex-col"
        facts={{
          'Claude Code transcripts': <Code>~/.claude/projects/PROJECT/ID.jsonl</Code>,
          'Codex transcripts': <Code>~/.codex/sessions/YEAR/MONTH/DAY/rollout-ID.jsonl</Code>,
          'Your own log, one call on each line': (
            <Code>{'{"tool": "Bash", "command": "make", "status": "error", "error": "…"}'}</Code>
          ),
        }}
      />
      <input
        ref={picker}
        hidden
        multiple
        type="file"
        onChange={({ target }) => {
          upload.mutate([...(target.files ?? [])]);
          target.value = '';
        }}
      />
      <List aria-label="Imported files" aria-live="polite" className="empty:hidden">
        {outcomes.map(({ name, text, failed }, index) => (
          <Row key={index}>
            <RowText title={<Untrusted>{name}</Untrusted>}>
              <span className={failed ? 'text-danger' : undefined}>{text}</span>
            </RowText>
          </Row>
        ))}
        {upload.isPending && (
          <Row className="wrap-anywhere text-muted">
            <Spinner /> {current}
          </Row>
        )}
      </List>
    </Dialog>
  );
}

function describe(report: ImportReport): string {
  const { calls, added, completed } = report;
  return [
    calls === 0 ? 'It holds no tool calls.' : `${counted(added, 'call')} added.`,
    calls > added && `${counted(calls - added, 'call was', 'calls were')} there already.`,
    completed > 0 && `${counted(completed, 'missing result was', 'missing results were')} filled in.`,
    ...warningsAbout(report),
  ]
    .filter(Boolean)
    .join(' ');
}

function DeleteImported({ calls }: { calls: number }): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const deletion = useDeleteImported();
  return (
    <>
      <Button variant="ghost" className="mr-auto" onClick={() => setAsking(true)}>
        Delete {counted(calls, 'imported call')}
      </Button>
      <ConfirmDialog
        danger
        open={isAsking}
        title="Delete imported history?"
        description="Activity and saved rules stay. You can import the files again."
        confirmLabel="Delete"
        loading={deletion.isPending}
        error={deletion.error}
        onClose={() => setAsking(false)}
        onConfirm={() => deletion.mutate()}
      />
    </>
  );
}
