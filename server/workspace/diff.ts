import { CHECKOUT_LIMITS } from '@/common/limits';
import type { DiffView, FileChange } from '../protocol/account-jobs';
import { fieldsOf, type Git } from './git';
import type { IsSecret } from './secret-files';

/** How much of a diff is shown. Files past it are listed without their lines. */
export const SHOWN = { files: 300, linesPerFile: 5000, lines: 30_000, length: 2_000_000 };
const STATUSES: Record<string, FileChange['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

export interface Censor {
  isSecret: IsSecret;
  mask(text: string): string;
}

/** What changed between two trees, without secret files or stored values. */
export function describeDiff(git: Git, trees: string[], censor: Censor): Promise<DiffView> {
  return describe(git, ['diff-tree', '-r', ...trees], [], censor);
}

/** The same between a commit and these files of the work tree, which must be in the index. */
export async function describeFiles(git: Git, commit: string, paths: string[], censor: Censor): Promise<DiffView> {
  if (paths.length === 0) return { files: [], fileCount: 0 };
  return describe(git, ['diff-index', '--ignore-submodules=dirty', commit], paths, censor);
}

/** Several diffs as one, within the limits of one. */
export function joinDiffs(diffs: DiffView[]): DiffView {
  let lengthLeft = SHOWN.length;
  const files = diffs
    .flatMap((part) => part.files)
    .slice(0, CHECKOUT_LIMITS.files)
    .map(({ diff, ...file }) => {
      if (diff === undefined || diff.length > Math.min(CHECKOUT_LIMITS.diffLength, lengthLeft)) return file;
      lengthLeft -= diff.length;
      return { ...file, diff };
    });
  return { files, fileCount: diffs.reduce((sum, { fileCount }) => sum + fileCount, 0) };
}

/** From git's letter. */
export function statusOf(letter: string): FileChange['status'] {
  return STATUSES[letter] ?? 'modified';
}

async function describe(git: Git, command: string[], paths: string[], { isSecret, mask }: Censor): Promise<DiffView> {
  const diff = (options: string[], within: string[]): Promise<string> =>
    git(['-c', 'core.bigFileThreshold=1m', '--literal-pathspecs', ...command, '-M', ...options, '--', ...within]);
  const all = parseSummary(await fieldsOf(diff(['-z', '--raw', '--numstat'], paths))).filter(
    (file) => !pathsOf(file).some(isSecret),
  );
  const listed = all.slice(0, CHECKOUT_LIMITS.files);

  let linesLeft = SHOWN.lines;
  const wanted = listed.slice(0, SHOWN.files).filter(({ lines }) => {
    const size = lines ? lines.added + lines.removed : Infinity;
    const fits = size <= Math.min(SHOWN.linesPerFile, linesLeft);
    if (fits) linesLeft -= size;
    return fits;
  });
  const patches = splitPatch(wanted.length > 0 ? await diff(['-p'], wanted.flatMap(pathsOf)) : '');

  const files = listed.map((file) => {
    const patch = patches.get(headerOf(file));
    return { ...file, path: mask(file.path), oldPath: file.oldPath && mask(file.oldPath), diff: patch && mask(patch) };
  });
  return joinDiffs([{ files, fileCount: all.length }]);
}

function pathsOf({ oldPath, path }: FileChange): string[] {
  return oldPath ? [oldPath, path] : [path];
}

/** First come `:modes ids status` and one or two paths for each file, then `added removed path` for each that differs. */
function parseSummary(fields: string[]): FileChange[] {
  const statuses = new Map<string, FileChange['status']>();
  const files: FileChange[] = [];
  let at = 0;
  const next = (): string => fields[at++] ?? '';
  while (fields[at]?.startsWith(':')) {
    const letter = next().split(' ')[4]?.[0] ?? '';
    if (letter === 'R') next();
    statuses.set(next(), statusOf(letter));
  }
  while (at < fields.length) {
    const [, added, removed, onlyPath] = /^(\S+)\t(\S+)\t(.*)$/s.exec(next()) ?? [];
    const paths = onlyPath ? { path: onlyPath } : { oldPath: next(), path: next() };
    const lines = added === '-' ? undefined : { added: Number(added), removed: Number(removed) };
    files.push({ ...paths, status: statuses.get(paths.path) ?? 'modified', lines });
  }
  return files;
}

/** Each file's hunks, by its first line. A file that became a link has two parts. */
function splitPatch(patch: string): Map<string, string> {
  const parts = new Map<string, string>();
  for (const part of patch.split(/(?<=\n)(?=diff --git )/)) {
    const [header = ''] = part.split('\n', 1);
    const hunks = part.indexOf('\n@@');
    const body = hunks < 0 ? (part.match(/^(old|new) mode .*\n/gm)?.join('') ?? '') : part.slice(hunks + 1);
    parts.set(header, (parts.get(header) ?? '') + body);
  }
  return parts;
}

function headerOf({ path, oldPath = path }: FileChange): string {
  const quoted = (name: string): string => (/["\\\t\n\r]/.test(name) ? JSON.stringify(name) : name);
  return `diff --git ${quoted(`a/${oldPath}`)} ${quoted(`b/${path}`)}`;
}
