import { type ReactNode, useState } from 'react';
import { RULE_LIMITS } from '@/common/limits';
import { useAction } from '@/components/api/action';
import { api, call } from '@/components/api/client';
import { Button } from '@/components/ui/button';
import { ErrorCallout } from '@/components/ui/callout';
import { RadioGroup } from '@/components/ui/choice';
import { Dialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import type { Catalog, Guardrails, ImportView } from '@/server/console/policy/schemas';
import { ChangeList } from '../draft/change-list';
import { FaultCallout } from '../draft/review-dialog';
import { GUARDRAILS, type GuardrailsDraft } from './draft';

const MODES = [
  { value: 'add', label: 'Add to the rules here', hint: 'A rule with the same id is replaced.' },
  { value: 'replace', label: 'Replace everything', hint: 'Only the file’s rules and packs remain.' },
] as const;

interface ImportProps {
  draft: GuardrailsDraft;
  content: Guardrails;
  catalog: Catalog;
  onClose(): void;
}

export function ImportDialog({ draft, content, catalog, onClose }: ImportProps): ReactNode {
  const [mode, setMode] = useState<'add' | 'replace'>('add');
  const read = useAction({
    mutationFn: async (file: File) => {
      if (file.size > RULE_LIMITS.fileBytes)
        throw new Error(`A rules file can be at most ${RULE_LIMITS.fileBytes / 2 ** 20} MB`);
      return call<ImportView>(api.guardrails.import.$post({ json: { text: await file.text() } }));
    },
  });
  const { toItems, fromItems, compare } = GUARDRAILS;
  const result =
    read.data && fromItems(new Map([...(mode === 'add' ? toItems(content) : []), ...toItems(read.data.file)]));

  function finish(): void {
    if (result) draft.edit(() => result);
    onClose();
  }

  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" disabled={!result} loading={read.isPending} onClick={finish}>
        Import into draft
      </Button>
    </>
  );
  return (
    <Dialog
      size="lg"
      title="Import a rules file"
      description="A JSON file from Export or the standalone guard. Nothing is in force until you save."
      hasUnsavedInput={read.isSuccess}
      {...{ footer, onClose }}
    >
      <label className="flex flex-col gap-1.5 font-medium">
        Rules file
        <input
          type="file"
          accept=".json,.jsonc,application/json"
          className="max-w-full rounded-md font-normal text-muted file:mr-3 file:h-8 file:cursor-pointer file:rounded-md file:border file:border-line-strong file:bg-surface file:px-3 file:font-medium file:text-fg"
          // Choosing the same file again, once it is put right, must read it again.
          onClick={({ currentTarget }) => Object.assign(currentTarget, { value: '' })}
          onChange={({ target }) => target.files?.[0] && read.mutate(target.files[0])}
        />
      </label>
      <ErrorCallout error={read.error} />
      {read.data && result && (
        <>
          <Field label="How">
            <RadioGroup className="sm:grid-cols-2" options={MODES} value={mode} onValueChange={setMode} />
          </Field>
          <FaultCallout
            title="Put these right before you save"
            spec={GUARDRAILS}
            content={read.data.file}
            faults={read.data.faults}
          />
          <ChangeList changes={compare(content, result, catalog)} />
        </>
      )}
    </Dialog>
  );
}
