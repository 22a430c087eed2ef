import type { ReactNode } from 'react';
import { entryKey, entryName } from '@/common/policy/hosts';
import { FormDialog } from '@/components/forms/form';
import { Segmented } from '@/components/ui/choice';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import type { HostEntry, Network } from '@/guard/network/list';
import type { Catalog } from '@/server/console/policy/schemas';
import { useEntryMerge } from '../draft/use-entry-merge';
import { ScopeField } from '../fields/scope-field';
import { useEntryForm } from '../fields/use-entry-form';
import { faultsUnder, useFaults } from '../hooks';
import { NETWORK } from './draft';
import { readTypedHost } from './typed-host';

const ACTIONS = [
  { value: 'allow', label: 'Allow' },
  { value: 'ask', label: 'Ask' },
  { value: 'deny', label: 'Deny' },
] as const;

type Typed = Omit<HostEntry, 'ports'> & { ports: string };

function entryOf({ host: typedHost, ports: typedPorts, ...rest }: Typed): HostEntry {
  const { host, port } = readTypedHost(typedHost);
  // What is no number becomes 0, which the console refuses in plain words.
  const listed = (typedPorts.match(/[^\s,]+/g) ?? []).map((text) => (/^\d+$/.test(text) ? Number(text) : 0));
  const ports = [...new Set(port === undefined ? listed : [port, ...listed])];
  return { ...rest, host, ports: ports.length > 0 ? ports : undefined };
}

interface HostDialogProps {
  /** Undefined for a new one. */
  original?: HostEntry;
  network: Network;
  catalog: Catalog;
  onDone(entry: HostEntry): void;
  onClose(): void;
}

export function HostDialog({ original, network, catalog, onDone, onClose }: HostDialogProps): ReactNode {
  const first: Typed = { host: '', action: 'allow', ...original, ports: original?.ports?.join(', ') ?? '' };
  const { form, entry: typed, set, wasTried } = useEntryForm(first, accept);
  const key = original && entryKey(original);
  const mine = entryOf(typed);
  const { merged, isSettled, notice } = useEntryMerge({
    spec: NETWORK,
    content: network,
    catalog,
    key,
    mine,
    wasTried,
  });
  const others = network.hosts.filter((other) => entryKey(other) !== key);
  const content = { ...network, hosts: [...others, merged ?? mine] };
  const path = `hosts.${others.length}`;
  // Half a name is no fault yet.
  const faults = faultsUnder(useFaults(NETWORK, wasTried ? content : undefined).faults, path);

  async function accept(): Promise<boolean> {
    if (faultsUnder((await NETWORK.check(content)).faults, path).size > 0 || !isSettled()) return false;
    if (merged) onDone(merged);
    onClose();
    return true;
  }

  return (
    <FormDialog
      title={original ? entryName(original) : 'Add a host'}
      submitLabel={original ? 'Update draft' : 'Add to draft'}
      form={form}
      onClose={onClose}
    >
      {notice}
      <Field
        label="Host"
        hint="A name, every name below one (*.example.com), an address or a range (10.0.0.0/24). A name that leads to a private address needs an entry for that address too."
        error={faults.get('host')}
      >
        <Input
          mono
          placeholder="api.example.com"
          value={typed.host}
          onChange={({ target }) => set({ host: target.value })}
        />
      </Field>
      <Field
        label="Ports"
        optional
        hint="Left empty, every port."
        error={[...faults].find(([field]) => field.startsWith('ports'))?.[1]}
      >
        <Input mono placeholder="80, 443" value={typed.ports} onChange={({ target }) => set({ ports: target.value })} />
      </Field>
      <Field label="Action">
        <Segmented options={ACTIONS} value={typed.action} onValueChange={(action) => set({ action })} />
      </Field>
      <ScopeField
        scope={typed.scope}
        onChange={(scope) => set({ scope })}
        catalog={catalog}
        error={faults.get('scope')}
      />
    </FormDialog>
  );
}
