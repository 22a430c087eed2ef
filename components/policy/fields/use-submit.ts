import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';

interface Submission {
  /** Whether the form is already known to be at fault. */
  isFaulty: boolean;
  /** Asks the server, since the faults on screen may be for earlier input. */
  isSound(): Promise<boolean>;
  onSound(): void;
}

/** Submits a dialog's form, or moves to its first fault, which may have scrolled out of view. */
export function useSubmit({ isFaulty, isSound, onSound }: Submission): {
  submit(): void;
  wasTried: boolean;
  isPending: boolean;
  error: Error | null;
} {
  const [wasTried, setTried] = useState(false);
  const { mutate, isPending, error } = useMutation({ mutationFn: isSound });

  function revealFault(): void {
    requestAnimationFrame(() => document.querySelector<HTMLElement>('[role=dialog] [aria-invalid=true]')?.focus());
  }

  function submit(): void {
    setTried(true);
    if (isFaulty) revealFault();
    else mutate(undefined, { onSuccess: (passed) => (passed ? onSound() : revealFault()) });
  }

  return { submit, wasTried, isPending, error };
}
