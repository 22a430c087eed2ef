import { Check, X } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { CONNECT_TOOL } from '@/common/policy/names';
import { Form } from '@/components/forms/form';
import { useForm } from '@/components/forms/use-form';
import { Button } from '@/components/ui/button';
import { Textarea } from '@/components/ui/input';
import type { InboxItemOf } from '@/server/console/inbox/schemas';
import { useAlwaysAllow } from './always-allow';
import type { useDecide } from './hooks';
import { KeyHint } from './keyboard';
import { useSettled } from './settled';

type Request = InboxItemOf<'approval'>;

export function Decision({ item, decide }: { item: Request; decide: ReturnType<typeof useDecide> }): ReactNode {
  const [rejecting, setRejecting] = useState(false);
  const form = useForm({
    defaultValues: { note: '' },
    send: ({ note }) => decide.mutateAsync({ decision: 'reject', note }),
  });
  const busy = decide.isPending || decide.isSuccess;
  if (!rejecting) {
    const Offered = item.call.tool === CONNECT_TOOL ? HostChoices : Choices;
    return (
      <Offered
        item={item}
        busy={busy}
        onApprove={(remember) => decide.mutate({ decision: 'approve', remember })}
        onReject={() => setRejecting(true)}
      />
    );
  }

  const leave = (control: HTMLElement): void => control.closest('article')?.focus();
  // The note stays in the form, for when Reject is chosen again.
  const cancel = (control: HTMLElement): void => {
    leave(control);
    setRejecting(false);
  };
  return (
    <Form form={form} className="gap-2">
      <Textarea
        {...form.register('note')}
        aria-label="Note to the agent"
        placeholder="Tell the agent why, or what to do instead (optional)"
        rows={2}
        maxLength={2000}
        enterKeyHint="send"
        autoFocus
        className="scroll-mb-16"
        onKeyDown={(event) => {
          if (event.key === 'Escape') cancel(event.currentTarget);
          if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          leave(event.currentTarget);
          form.submit();
        }}
      />
      <div className="flex justify-end gap-2 max-sm:*:flex-1">
        <Button onClick={(event) => cancel(event.currentTarget)}>Cancel</Button>
        <Button type="submit" variant="danger" loading={busy} onClick={(event) => leave(event.currentTarget)}>
          Send rejection
        </Button>
      </div>
    </Form>
  );
}

interface ChoicesProps {
  item: Request;
  busy: boolean;
  onApprove: (remember: boolean) => void;
  onReject: () => void;
}

function Choices({ item, busy, onApprove, onReject }: ChoicesProps): ReactNode {
  const row = useRef<HTMLDivElement>(null);
  // A click or key meant for whatever was here a moment ago must not approve this.
  const settled = useSettled(row);
  const approval = (remember: boolean) => ({
    disabled: busy,
    'aria-disabled': !settled,
    onClick: () => settled && onApprove(remember),
  });
  return (
    <div className="space-y-1.5">
      <div ref={row} className="grid grid-cols-[2fr_3fr] gap-2 max-sm:*:h-11 sm:flex sm:justify-end">
        <Button icon={X} disabled={busy} data-key="r" onClick={onReject}>
          Reject <KeyHint>r</KeyHint>
        </Button>
        {item.rememberable && (
          <Button data-key="s" className="max-sm:order-first max-sm:col-span-2" {...approval(true)}>
            Approve for the session <KeyHint>s</KeyHint>
          </Button>
        )}
        <Button variant="primary" icon={Check} data-key="a" {...approval(false)}>
          {item.aptPackages ? 'Approve and install' : 'Approve once'} <KeyHint>a</KeyHint>
        </Button>
      </div>
      {item.rememberable && (
        <p className="text-muted text-xs sm:text-right">“For the session” covers only this call and folder.</p>
      )}
    </div>
  );
}

/** Programs open many connections, so a host is never approved just once. */
function HostChoices({ item, busy, onApprove, onReject }: ChoicesProps): ReactNode {
  const row = useRef<HTMLDivElement>(null);
  const settled = useSettled(row);
  const alwaysAllow = useAlwaysAllow(item);
  const approval = (also?: () => void) => ({
    disabled: busy,
    'aria-disabled': !settled,
    onClick() {
      if (!settled) return;
      onApprove(item.rememberable);
      also?.();
    },
  });
  return (
    <div ref={row} className="grid grid-cols-[2fr_3fr] gap-2 max-sm:*:h-11 sm:flex sm:justify-end">
      <Button icon={X} disabled={busy} data-key="r" onClick={onReject}>
        Reject <KeyHint>r</KeyHint>
      </Button>
      {alwaysAllow && (
        <Button className="max-sm:order-first max-sm:col-span-2" {...approval(alwaysAllow)}>
          Always for this project
        </Button>
      )}
      <Button variant="primary" icon={Check} data-key="a" {...approval()}>
        Approve for this session <KeyHint>a</KeyHint>
      </Button>
    </div>
  );
}
