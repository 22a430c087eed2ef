'use client';

import { type ReactNode, useState } from 'react';
import { MANIFESTS } from '@/common/agents';
import { useCan } from '@/components/api/me';
import { useTypingPause } from '@/components/browser/typing';
import { usePeople } from '@/components/people/hooks';
import { useProjects } from '@/components/projects/hooks';
import { SearchInput, Select } from '@/components/ui/input';
import type { SessionFilters } from './hooks';

interface FilterBarProps {
  filters: SessionFilters;
  onChange: (filters: SessionFilters) => void;
}

export function FilterBar({ filters, onChange }: FilterBarProps): ReactNode {
  const people = usePeople().data?.items ?? [];
  const { data: projects = [] } = useProjects();
  const can = useCan();
  const [typed, setTyped] = useState('');
  const set = (name: keyof SessionFilters, value: string): void => onChange({ ...filters, [name]: value || undefined });

  useTypingPause(typed, (text) => set('search', text.trim()));

  const choice = (name: keyof SessionFilters, label: string, all: string, options: { id: string; name: string }[]) => (
    <Select
      aria-label={label}
      value={filters[name] ?? ''}
      onChange={(event) => set(name, event.target.value)}
      className="min-w-0 flex-auto md:w-36"
    >
      <option value="">{all}</option>
      {options.map((option) => (
        <option key={option.id} value={option.id}>
          {option.name}
        </option>
      ))}
    </Select>
  );
  return (
    <div className="flex flex-wrap gap-2">
      <SearchInput
        label="Search sessions"
        value={typed}
        maxLength={200}
        onChange={(event) => setTyped(event.target.value)}
        className="grow basis-full md:basis-48"
      />
      <div className="flex gap-2 max-md:w-full max-md:*:basis-32 max-md:flex-wrap">
        {can('sessions.readAll') && choice('personId', 'Person', 'Everyone', people)}
        {choice('projectId', 'Project', 'All projects', projects)}
        {choice('agent', 'Agent', 'All agents', MANIFESTS)}
      </div>
    </div>
  );
}
