/** Open items are counted no further. */
export const MAX_COUNTED = 10_000;
