import type { ReactNode } from 'react';
import { Button } from './button';
import { Command } from './code';
import { Dialog } from './dialog';

interface SecretDialogProps {
  title: string;
  description: string;
  secret: string;
  onClose: () => void;
  children?: ReactNode;
}

/** Shows a link or token for the only time. Being a form, it is not closed by a stray click. */
export function SecretDialog({ secret, children, ...props }: SecretDialogProps): ReactNode {
  const done = (
    <Button type="submit" variant="primary">
      Done
    </Button>
  );
  return (
    <Dialog {...props} onSubmit={props.onClose} footer={done}>
      <Command copy>{secret}</Command>
      {children}
    </Dialog>
  );
}
