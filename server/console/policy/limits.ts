/** With the packs, they leave a snapshot within the limits of a rules file. */
export const POLICY_LIMITS = { rules: 800, rulesBytes: 1.5 * 2 ** 20, tools: 100 } as const;
/** The agents' own time limit for a hook is a day. */
export const MAX_WAIT_SECONDS = 23 * 3600;
