/** On what an errand answers. */
export const LIMITS = { files: 1000, branches: 5000, commits: 100, stashes: 10, diffLength: 200_000, patchMb: 20 };
