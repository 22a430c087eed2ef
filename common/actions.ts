/** From mildest to strictest. */
export const ACTIONS = ['monitor', 'nudge', 'ask', 'deny', 'block'] as const;
export type Action = (typeof ACTIONS)[number];

/** From widest to narrowest. Owners may always decide. */
export const DECIDERS = ['members', 'person', 'owners'] as const;
export type Decider = (typeof DECIDERS)[number];
