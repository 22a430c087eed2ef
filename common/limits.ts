export const RULE_LIMITS = {
  fileBytes: 2 * 1024 * 1024,
  rules: 1000,
  /** In each of `any`, `unless`, `should_fire` and `should_not_fire`. */
  listItems: 200,
  patternLength: 4000,
  messageLength: 2000,
  exampleLength: 20_000,
} as const;

/** With the packs, they leave a snapshot within the limits of a rules file. */
export const POLICY_LIMITS = { rules: 800, rulesBytes: 1.5 * 2 ** 20, tools: 100, hosts: 500 } as const;
/** The agents' own time limit for a hook is a day. */
export const MAX_WAIT_SECONDS = 23 * 3600;

/** On what an account job answers. */
export const CHECKOUT_LIMITS = {
  files: 1000,
  branches: 5000,
  commits: 100,
  stashes: 10,
  unsavedItems: 50,
  diffLength: 200_000,
  patchMb: 20,
};

/** How many of Activity's latest calls are read unless all are asked for, and how many of the imported. */
export const RECENT_CALLS = 100_000;

/** Open items are counted no further. */
export const MAX_COUNTED_ITEMS = 10_000;

export const MIN_PASSWORD = 8;
export const MAX_PASSWORD = 128;
