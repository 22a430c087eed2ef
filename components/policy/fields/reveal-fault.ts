/** Moves to the first field at fault in the open dialog, which may have scrolled out of view. */
export function revealFault(): void {
  requestAnimationFrame(() => document.querySelector<HTMLElement>('[role=dialog] [aria-invalid=true]')?.focus());
}
