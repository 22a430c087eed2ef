'use client';

import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useAction } from '@/components/api/action';
import { api, call } from '@/components/api/client';
import { useCan } from '@/components/api/me';
import { TextField } from '@/components/forms/fields';
import { FormDialog } from '@/components/forms/form';
import { useForm } from '@/components/forms/use-form';
import { Button } from '@/components/ui/button';
import { List, Row, RowText } from '@/components/ui/card';
import { Untrusted } from '@/components/ui/code';
import { Section } from '@/components/ui/page';
import { QueryState } from '@/components/ui/query-state';
import { toast } from '@/components/ui/toast';
import type { ModelPrice, UsageRow } from '@/server/console/usage/schemas';
import { DollarsField, typedDollars } from './dollars-field';
import { usePrices } from './hooks';

const RATES = [
  { name: 'input', label: 'Input', optional: false },
  { name: 'output', label: 'Output', optional: false },
  { name: 'cacheRead', label: 'Cache read', optional: true },
  { name: 'cacheWrite', label: 'Cache write', optional: true },
] as const;

export function PricesSection({ unpriced }: { unpriced: UsageRow[] }): ReactNode {
  const [editing, setEditing] = useState<Partial<ModelPrice>>();
  const canManage = useCan()('budgets.manage');
  const add = (
    <Button icon={Plus} onClick={() => setEditing({})}>
      Add a price
    </Button>
  );
  const row = (model: string, price?: ModelPrice): ReactNode => (
    <Row key={model}>
      <RowText title={<Untrusted>{model}</Untrusted>}>
        {price ? describe(price) : 'Its price is unknown, so no budget counts it.'}
      </RowText>
      {canManage && (
        <Button size="sm" onClick={() => setEditing(price ?? { model })}>
          {price ? 'Change' : 'Set its price'}
        </Button>
      )}
    </Row>
  );
  return (
    <Section
      title="Prices"
      description="Most models’ list prices are built in. An owner’s price takes their place."
      actions={canManage && add}
    >
      <QueryState query={usePrices()}>
        {(prices) => (
          <List className="empty:hidden">
            {unpriced.filter(({ key }) => !prices.some(({ model }) => model === key)).map(({ key }) => row(key))}
            {prices.map((price) => row(price.model, price))}
          </List>
        )}
      </QueryState>
      {editing && <PriceDialog price={editing} onClose={() => setEditing(undefined)} />}
    </Section>
  );
}

function describe(price: ModelPrice): string {
  const rates = RATES.filter(({ name }) => price[name] !== null).map(({ name, label }) => `${label} $${price[name]}`);
  return `${rates.join(' · ')}, for a million tokens`;
}

function PriceDialog({ price, onClose }: { price: Partial<ModelPrice>; onClose(): void }): ReactNode {
  const { model = '' } = price;
  const text = (name: keyof ModelPrice): string => String(price[name] ?? '');
  const form = useForm({
    defaultValues: {
      model,
      input: text('input'),
      output: text('output'),
      cacheRead: text('cacheRead'),
      cacheWrite: text('cacheWrite'),
    },
    send: (typed) =>
      call(
        api.prices.$put({
          json: {
            model: typed.model,
            input: Number(typed.input),
            output: Number(typed.output),
            cacheRead: typedDollars(typed.cacheRead),
            cacheWrite: typedDollars(typed.cacheWrite),
          },
        }),
      ),
    onSuccess: onClose,
  });
  const remove = useAction({
    mutationFn: () => call(api.prices.$delete({ query: { model } })),
    onSuccess: onClose,
    onError: (error) => toast.error(error.message),
  });
  const removeButton = (
    <Button loading={remove.isPending} onClick={() => remove.mutate()}>
      Remove
    </Button>
  );
  return (
    <FormDialog
      form={form}
      title="A model’s price"
      description="In dollars for a million tokens. It applies from now on, and to earlier requests whose price was unknown. An empty cache price is the input’s."
      submitLabel="Save"
      actions={price.input !== undefined && removeButton}
      onClose={onClose}
    >
      <TextField label="Model" hint="As the Model tab names it" mono readOnly={model !== ''} {...form.field('model')} />
      <div className="grid grid-cols-2 items-start gap-4">
        {RATES.map(({ name, ...caption }) => (
          <DollarsField key={name} {...caption} {...form.field(name)} />
        ))}
      </div>
    </FormDialog>
  );
}
