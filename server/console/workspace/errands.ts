import { Semaphore } from 'async-mutex';
import { Refusal } from '../../errors';
import {
  ERRANDS,
  type Errand,
  type ErrandInput,
  type ErrandName,
  type ErrandResult,
  errandReplySchema,
} from '../../protocol/errand';
import type { App } from '../app';
import { belongingsOf, type Whose } from './belongings';

/** For one person. Each errand is a process. */
const LIMITS = { atOnce: 3, waiting: 30 };

const queues = new Map<string, { turns: Semaphore; length: number }>();

/** Has something done as the person's account. A failure that a git token would mend names the field `token`. */
export async function runErrand<Name extends ErrandName>(
  app: App,
  whose: Whose,
  name: Name,
  input: ErrandInput<Name>,
): Promise<ErrandResult<Name>> {
  const { git, variables, secrets } = await belongingsOf(app, whose);
  const errand: Errand = { name, input, git, variables, secrets };
  const output = await inQueue(whose.personId, () =>
    app.supervisor.run('runErrand', { personId: whose.personId, errand }),
  );

  const reply = errandReplySchema.safeParse(output).data;
  if (reply && 'failure' in reply)
    throw new Refusal('conflict', reply.failure, reply.needsToken ? [{ path: 'token', message: reply.failure }] : []);
  const result = ERRANDS[name].result.safeParse(reply?.result);
  if (!result.success) throw new Refusal('conflict', 'The account gave an answer that could not be read.');
  return result.data as ErrandResult<Name>;
}

async function inQueue<Result>(personId: string, work: () => Promise<Result>): Promise<Result> {
  const queue = queues.get(personId) ?? { turns: new Semaphore(LIMITS.atOnce), length: 0 };
  queues.set(personId, queue);
  if (queue.length >= LIMITS.waiting) throw new Refusal('rate_limited', 'This account is busy. Try again in a moment.');
  queue.length += 1;
  try {
    return await queue.turns.runExclusive(work);
  } finally {
    queue.length -= 1;
  }
}
