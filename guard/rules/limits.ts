export const RULE_LIMITS = {
  fileBytes: 2 * 1024 * 1024,
  rules: 1000,
  /** In each of `any`, `unless`, `should_fire` and `should_not_fire`. */
  listItems: 200,
  patternLength: 4000,
  messageLength: 2000,
  exampleLength: 20_000,
} as const;
