import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { AUDIT_ACTIONS } from '@/common/audit-actions';
import { sentenceCase } from '@/common/policy/labels';
import { useTypingPause } from '@/components/browser/typing';
import { usePeople } from '@/components/people/hooks';
import { Button } from '@/components/ui/button';
import { Input, SearchInput, Select } from '@/components/ui/input';
import type { Filter } from './hooks';

/** The address holds days in the viewer's own time, both included. */
export function filterOf(params: URLSearchParams): Filter {
  const dayStart = (name: string, days: number): string | null => {
    const start = new Date(`${params.get(name)}T00:00`);
    // Not 24 hours on: the clocks may change that night.
    start.setDate(start.getDate() + days);
    return start.toJSON();
  };
  const texts = ['q', 'action', 'actorId', 'sessionId'].map((name) => [name, params.get(name)]);
  return Object.fromEntries(
    [...texts, ['from', dayStart('from', 0)], ['to', dayStart('to', 1)]].filter(([, value]) => value),
  );
}

function setParam(name: string, value: string): void {
  const params = new URLSearchParams(location.search);
  if ((params.get(name) ?? '') === value) return;
  if (value) params.set(name, value);
  else params.delete(name);
  history.replaceState(null, '', `?${params}`);
}

export function Filters({ params }: { params: URLSearchParams }): ReactNode {
  const people = usePeople().data;
  const [typed, setTyped] = useState<string>();
  useTypingPause(typed, (text) => setParam('q', text));
  const bound = (name: string): { value: string; onChange(event: { target: { value: string } }): void } => ({
    value: params.get(name) ?? '',
    onChange: ({ target }) => setParam(name, target.value),
  });
  const topics = [...new Set(AUDIT_ACTIONS.map((action) => action.replace(/\..*/, '')))].sort();
  return (
    <div className="grid grid-cols-2 gap-2 lg:flex lg:flex-wrap">
      <SearchInput
        label="Search the log"
        maxLength={200}
        value={typed ?? params.get('q') ?? ''}
        onChange={({ target }) => setTyped(target.value)}
        onBlur={() => {
          if (typed !== undefined) setParam('q', typed);
          setTyped(undefined);
        }}
        className="col-span-2 flex-1 basis-40"
      />
      <Select aria-label="Action" {...bound('action')} className="lg:w-36">
        <option value="">Any action</option>
        {topics.map((topic) => (
          <optgroup key={topic} label={sentenceCase(topic)}>
            {AUDIT_ACTIONS.filter((action) => action.startsWith(`${topic}.`)).map((action) => (
              <option key={action} value={action}>
                {sentenceCase(action.replace(/[._]/g, ' '))}
              </option>
            ))}
          </optgroup>
        ))}
      </Select>
      <Select aria-label="Person" {...bound('actorId')} className="lg:w-36">
        <option value="">Anyone</option>
        {[...(people?.items ?? []), ...(people?.removed ?? [])].map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </Select>
      {['from', 'to'].map((name) => (
        <label
          key={name}
          htmlFor={name}
          className="flex min-w-0 gap-x-1.5 text-muted capitalize max-sm:flex-col sm:items-center"
        >
          {name}
          <Input id={name} type="date" {...bound(name)} className="min-w-0 lg:w-34" />
        </label>
      ))}
      {params.has('sessionId') && (
        <Button icon={X} onClick={() => setParam('sessionId', '')}>
          One session
        </Button>
      )}
    </div>
  );
}
