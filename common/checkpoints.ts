const MB = 1024 * 1024;

export const CHECKPOINT_LIMITS = {
  fileBytes: 100 * MB,
  /** For a folder in which git tracks nothing, when it first appears. */
  folderBytes: 1024 * MB,
  folderFiles: 50_000,
  /** How long a call waits for its checkpoint. */
  waitSeconds: 20,
  quotaMb: 5120,
  /** In one restore. */
  paths: 1000,
};

/** People keep sources under these names too, so such a folder is left out only where git ignores it. */
export const BUILD_FOLDERS = ['build', 'dist', 'out', 'target', 'obj', 'coverage', 'vendor', '_build', '.cache'];

/** The folders that checkpoints leave out, unless a project has a list of its own. */
export const REBUILDABLE_FOLDERS = [
  ...['node_modules', '__pycache__', '.next', '.nuxt', '.svelte-kit', '.turbo', '.parcel-cache', '.gradle', '.tox'],
  ...BUILD_FOLDERS,
];

export const LEFT_OUT_REASONS = {
  rebuildable: 'can be rebuilt',
  large_file: `is over ${CHECKPOINT_LIMITS.fileBytes / MB} MB`,
  large_folder: `has over ${CHECKPOINT_LIMITS.folderFiles.toLocaleString('en')} files, or is over 1 GB`,
  no_room: 'does not fit in the store',
  unreadable: 'cannot be read',
};
export type LeftOutReason = keyof typeof LEFT_OUT_REASONS;

export interface LeftOut {
  path: string;
  reason: LeftOutReason;
}

/** For sorting: what cannot be rebuilt matters most. */
export function rebuildableLast(a: LeftOut, b: LeftOut): number {
  return Number(a.reason === 'rebuildable') - Number(b.reason === 'rebuildable');
}
