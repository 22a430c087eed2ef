'use client';

import clsx from 'clsx';
import { X } from 'lucide-react';
import { Dialog as Modal } from 'radix-ui';
import { createContext, type ReactNode, use, useLayoutEffect, useRef, useState } from 'react';
import { Button, IconButton } from './button';
import { ErrorCallout } from './callout';

const WIDTHS = { sm: 'sm:max-w-md', md: 'sm:max-w-xl', lg: 'sm:max-w-3xl' };

export interface DialogProps {
  /** Defaults to true, for a dialog that is rendered only while it is open. */
  open?: boolean;
  onClose: () => void;
  title: ReactNode;
  description?: ReactNode;
  size?: keyof typeof WIDTHS;
  /** Makes the body and footer one form, so that Enter and a `type="submit"` button both submit it. */
  onSubmit?: () => void;
  /** Escape and the Close button then ask first. */
  hasUnsavedInput?: boolean;
  footer?: ReactNode;
  children?: ReactNode;
}

const UnsavedInputContext = createContext<((hasUnsavedInput: boolean) => void) | undefined>(undefined);

/** `hasUnsavedInput`, for a form that is only a part of the dialog around it. */
export function useUnsavedInput(hasUnsavedInput: boolean): void {
  const report = use(UnsavedInputContext);
  // Not a plain effect, which an Escape straight after the first key would overtake.
  useLayoutEffect(() => {
    report?.(hasUnsavedInput);
    return () => report?.(false);
  }, [report, hasUnsavedInput]);
}

/** A centred dialog, which is a bottom sheet on a phone. */
export function Dialog({
  open = true,
  onClose,
  title,
  description,
  size = 'md',
  hasUnsavedInput,
  ...rest
}: DialogProps): ReactNode {
  const opener = useRef<Element>(null);
  const [partIsUnsaved, setPartIsUnsaved] = useState(false);
  const [isAsking, setAsking] = useState(false);
  return (
    <Modal.Root open={open} onOpenChange={() => (hasUnsavedInput || partIsUnsaved ? setAsking(true) : onClose())}>
      <Modal.Portal>
        <Modal.Overlay className="fixed inset-0 z-40 flex animate-fade items-end justify-center bg-scrim sm:items-start sm:px-4 sm:pt-[8dvh]">
          <Modal.Content
            {...(!description && { 'aria-describedby': undefined })}
            onOpenAutoFocus={() => {
              // A menu's item is gone by the time the dialog closes, so focus returns to the menu's button.
              const menuButton = document.activeElement?.closest('[role=menu]')?.getAttribute('aria-labelledby');
              opener.current = menuButton ? document.getElementById(menuButton) : document.activeElement;
            }}
            onCloseAutoFocus={() => opener.current instanceof HTMLElement && opener.current.focus()}
            // A stray click must not throw away what was typed.
            onInteractOutside={(event) => rest.onSubmit && event.preventDefault()}
            className={clsx(
              'relative flex max-h-[92dvh] w-full animate-rise flex-col rounded-t-xl border bg-raised pb-[env(safe-area-inset-bottom)] shadow-2xl outline-none sm:max-h-[84dvh] sm:rounded-xl',
              WIDTHS[size],
            )}
          >
            <div className="wrap-anywhere space-y-1 py-4 pr-14 pl-5">
              <Modal.Title className="font-semibold text-base">{title}</Modal.Title>
              {description && <Modal.Description className="text-muted">{description}</Modal.Description>}
            </div>
            <UnsavedInputContext value={setPartIsUnsaved}>
              <Body {...rest} />
            </UnsavedInputContext>
            <Modal.Close asChild>
              <IconButton icon={X} label="Close" className="absolute top-3 right-3" />
            </Modal.Close>
            {isAsking && (
              <ConfirmDialog
                title="Discard what you entered?"
                description="It has not been saved."
                cancelLabel="Keep editing"
                confirmLabel="Discard"
                danger
                onConfirm={onClose}
                onClose={() => setAsking(false)}
              />
            )}
          </Modal.Content>
        </Modal.Overlay>
      </Modal.Portal>
    </Modal.Root>
  );
}

/** A body with no field in it could not be scrolled from the keyboard otherwise. */
function focusableIfItScrolls(body: HTMLDivElement): () => void {
  const observer = new ResizeObserver(() => {
    if (body.scrollHeight > body.clientHeight) body.tabIndex = 0;
    else body.removeAttribute('tabindex');
  });
  observer.observe(body);
  return () => observer.disconnect();
}

function Body({ onSubmit, footer, children }: Pick<DialogProps, 'onSubmit' | 'footer' | 'children'>): ReactNode {
  const parts = (
    <>
      <div
        ref={onSubmit ? undefined : focusableIfItScrolls}
        className="scroll-cue -outline-offset-2 flex flex-col gap-4 overflow-y-auto px-5 pt-1 pb-5 *:shrink-0 empty:hidden"
      >
        {children}
      </div>
      {footer && <div className="flex flex-wrap justify-end gap-2 border-t px-5 py-3 max-sm:*:flex-1">{footer}</div>}
    </>
  );
  if (!onSubmit) return parts;
  return (
    <form
      className="flex min-h-0 flex-col"
      onSubmit={(event) => {
        event.preventDefault();
        // React bubbles events through portals, which would also submit a form around this dialog.
        event.stopPropagation();
        onSubmit();
      }}
    >
      {parts}
    </form>
  );
}

interface ConfirmDialogProps extends Pick<DialogProps, 'open' | 'onClose' | 'title' | 'description' | 'children'> {
  confirmLabel: string;
  cancelLabel?: string;
  onConfirm: () => void;
  danger?: boolean;
  loading?: boolean;
  error?: Error | null;
}

export function ConfirmDialog({
  confirmLabel,
  cancelLabel = 'Cancel',
  onConfirm,
  danger,
  loading,
  error,
  children,
  ...props
}: ConfirmDialogProps): ReactNode {
  const footer = (
    <>
      <Button onClick={props.onClose}>{cancelLabel}</Button>
      <Button variant={danger ? 'danger' : 'primary'} loading={loading} onClick={onConfirm}>
        {confirmLabel}
      </Button>
    </>
  );
  return (
    <Dialog size="sm" footer={footer} {...props}>
      {children}
      <ErrorCallout error={error} />
    </Dialog>
  );
}
