import { posix } from 'node:path';
import { LEFT_OUT_REASONS, type LeftOut } from '@/common/checkpoints';
import { isWithin } from './paths';

/** What a checkpoint holds. Here paths are text. */
export interface Coverage {
  /** The checkout's real path. */
  root: string;
  leftOut: LeftOut[];
}

/** Why the checkpoint could not bring back these real paths, or undefined if it can. */
export function gapIn({ root, leftOut }: Coverage, files: string[]): string | undefined {
  for (const file of files) {
    if (!isWithin(file, root)) return 'Checkpoints hold only the checkout.';
    const path = posix.relative(root, file);
    // To lose a whole folder that can be rebuilt is no loss. To lose one file in it may be.
    const gap = leftOut.find((each) =>
      isWithin(each.path, path) ? each.reason !== 'rebuildable' : isWithin(path, each.path),
    );
    if (gap) return `Checkpoints leave out ${gap.path}, which ${LEFT_OUT_REASONS[gap.reason]}.`;
  }
  return undefined;
}
