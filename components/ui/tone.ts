/** `guard` is amber, and is kept for what the guard stopped or is holding. */
export type Tone = 'neutral' | 'accent' | 'guard' | 'success' | 'danger';

export const TINTS: Record<Tone, string> = {
  neutral: 'border-line bg-subtle text-muted',
  accent: 'border-accent-line bg-accent-soft text-accent',
  guard: 'border-guard-line bg-guard-soft text-guard',
  success: 'border-success-line bg-success-soft text-success',
  danger: 'border-danger-line bg-danger-soft text-danger',
};
