import { CHECKOUT_LIMITS } from '@/common/limits';
import { redact } from '@/guard/audit/redact';
import { changesGit, fileChanges } from '@/guard/checkpoints/changes';
import type { Change } from '@/guard/checkpoints/entries';
import { lineDiff, textsOf } from '@/guard/checkpoints/line-diff';
import { toText } from '@/guard/checkpoints/paths';
import { Store } from '@/guard/checkpoints/store';
import { secretsInFile } from '@/guard/secrets/contents';
import { secretAt } from '@/guard/secrets/files';
import type { AccountJobInput, AccountJobResult, FileChange } from '../../protocol/account-jobs';
import { SHOWN } from '../diff';
import { projectFiles } from '../secret-files';
import type { SessionRepo } from '../session-repo';

/** A copy of one of these shows in a diff under another name. */
const USUAL_SECRET_FILES = ['.env', '.env.local'];

/** What changed after a checkpoint: up to `until`, or else up to the latest one. */
export function showChanges(
  repo: SessionRepo,
  input: AccountJobInput<'showCheckpoint'>,
  storedSecrets: string[],
): AccountJobResult<'showCheckpoint'> {
  const store = new Store(repo.store);
  try {
    const from = store.get(input.checkpoint);
    const to = input.until ? store.get(input.until) : (store.list(1)[0] ?? from);
    const changes = store.entries.between(from.number, to.number);
    const files = fileChanges(changes);
    const listed = files.slice(0, CHECKOUT_LIMITS.files);

    const given = new Set(projectFiles(repo, input));
    const isSecret = (path: string): boolean =>
      given.has(toText(path)) || secretAt({ path: `${repo.workspace}/${toText(path)}` }, repo.home) !== undefined;
    const usual = USUAL_SECRET_FILES.map((path) => ({
      path,
      from: store.entries.at(from.number, path),
      to: store.entries.at(to.number, path),
    }));
    const secrets = [
      ...storedSecrets,
      ...[...usual, ...listed.filter(({ path }) => isSecret(path))].flatMap((file) => secretsIn(store, file)),
    ];
    const mask = (text: string): string => redact(text, secrets);

    let lengthLeft = SHOWN.length;
    const views = listed.map((change, index): FileChange => {
      const view = describeFile(store, change, index < SHOWN.files && !isSecret(change.path) ? mask : undefined);
      const fits = view.diff !== undefined && view.diff.length <= Math.min(CHECKOUT_LIMITS.diffLength, lengthLeft);
      if (fits) lengthLeft -= view.diff?.length ?? 0;
      return {
        ...view,
        path: mask(view.path),
        diff: fits ? view.diff : undefined,
        secret: isSecret(change.path) || undefined,
      };
    });
    const leftOut = store.entries.leftOut(from.number).slice(0, CHECKOUT_LIMITS.files);
    return {
      parts: files.length > 0 ? [{ title: 'Changed since', files: views, fileCount: files.length }] : [],
      git: changesGit(changes),
      leftOut: leftOut.map(({ path, reason }) => ({ path: mask(toText(path)), reason })),
    };
  } finally {
    store.close();
  }
}

function secretsIn(store: Store, change: Change): string[] {
  const texts = textsOf(store.contents, change) ?? [];
  return texts.flatMap((text) => secretsInFile(toText(change.path), text).map((secret) => secret.text));
}

/** Without `mask`, its lines are only counted. Whole texts are masked, as a secret may span lines. */
function describeFile(store: Store, change: Change, mask?: (text: string) => string): FileChange {
  const exists = (side: Change['from']): boolean => side !== undefined && side.kind !== 'folder';
  const status = exists(change.from) ? (exists(change.to) ? 'modified' : 'deleted') : 'added';
  const view = { path: toText(change.path), status } as const;
  const texts = textsOf(store.contents, change);
  if (!texts) return view;
  const { added, removed } = lineDiff(...texts);
  if (!mask || added + removed > SHOWN.linesPerFile) return { ...view, lines: { added, removed } };
  const diff = lineDiff(mask(texts[0]), mask(texts[1])).hunks.map(
    ({ oldStart, oldLines, newStart, newLines, lines }) =>
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@\n${lines.join('\n')}\n`,
  );
  return { ...view, lines: { added, removed }, diff: diff.join('') };
}
