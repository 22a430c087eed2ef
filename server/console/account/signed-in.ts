// Only an account job can see a CLI's login, and an account job starts a process, so its answer is kept.

import { isDeepStrictEqual } from 'node:util';
import { CLIS } from '@/common/agents';
import { queryKeys } from '@/common/query-keys';
import type { App } from '../app';
import { runAccountJob } from '../workspace/account-jobs';
import { loadSessionSecrets, type WorkContext } from '../workspace/session-secrets';

/** An older answer is given once more, and checked meanwhile. */
const FRESH_MS = 5000;
const KEYS = CLIS.flatMap(({ variables }) => variables.map(({ name }) => name));

type SignedIn = Record<string, boolean>;

/** By person, and by which keys they have. */
const answers = new Map<string, { at: Date; signedIn: SignedIn }>();

/** For each CLI, whether it would start signed in without a model key. */
export async function signedInTo(app: App, work: WorkContext): Promise<SignedIn> {
  const { personId } = work;
  const { variables } = await loadSessionSecrets(app, work);
  const question = [personId, ...KEYS.filter((name) => variables[name])].join(' ');
  const ask = async (): Promise<SignedIn> => {
    const at = new Date();
    const signedIn = await runAccountJob(app, work, 'signedIn', {});
    answers.set(question, { at, signedIn });
    return signedIn;
  };

  const last = answers.get(question);
  // A session that has ended since may have been their sign-in terminal.
  if (
    !last ||
    (await app.db.session.findFirst({ where: { personId, endedAt: { gte: last.at } }, select: { id: true } }))
  )
    return ask();
  if (Date.now() - last.at.getTime() > FRESH_MS) {
    last.at = new Date();
    void ask().then((now) => isDeepStrictEqual(now, last.signedIn) || app.live.publish([queryKeys.signIns], personId));
  }
  return last.signedIn;
}
