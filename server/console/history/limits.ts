/** How many of Activity's latest calls are read unless all are asked for, and how many of the imported. */
export const RECENT_CALLS = 100_000;
