import { setRunningTimeout } from '@/guard/running-time';
import { Refusal } from '../../errors';
import type { Context } from '../app';
import type { KeeperLink } from '../keepers/links';
import { findSession } from './find';

const TIMEOUT_MS = 5000;

export async function readScreen(context: Context, id: string): Promise<{ text: string }> {
  const { db, keepers } = context.app;
  await findSession(context, id);
  const keeper = keepers.get(id);
  const live = keeper && (await askForScreen(keeper));
  return { text: live ?? (await db.lastScreen.findUnique({ where: { sessionId: id } }))?.text ?? '' };
}

/** Undefined if the keeper ends first. */
function askForScreen(keeper: KeeperLink): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    const settle = (text?: string): void => {
      cancelTimeout();
      keeper.off('closed', settle);
      resolve(text);
    };
    const cancelTimeout = setRunningTimeout(
      () => reject(new Refusal('unavailable', 'The session is not answering.')),
      TIMEOUT_MS,
    );
    keeper.once('closed', settle).show('text', ({ content }) => settle(content));
  });
}
