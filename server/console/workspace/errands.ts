import { Refusal } from '../../errors';
import {
  ERRANDS,
  type ErrandInput,
  type ErrandName,
  type ErrandResult,
  errandReplySchema,
  errandSchema,
} from '../../protocol/errand';
import type { App } from '../app';
import { Queue } from '../queue';
import { remember } from '../remember';
import { belongingsOf, type Whose } from './belongings';

/** For one person. Each errand is a process. */
const AT_ONCE = 3;

const queues = new Map<string, Queue>();

/** Has something done as the person's account. A failure that a git token would mend names the field `token`. */
export async function runErrand<Name extends ErrandName>(
  app: App,
  whose: Whose,
  name: Name,
  input: ErrandInput<Name>,
): Promise<ErrandResult<Name>> {
  const { git, variables, secrets } = await belongingsOf(app, whose);
  const errand = errandSchema.parse({ name, input: ERRANDS[name].input.parse(input), git, variables, secrets });
  const queue = remember(queues, whose.personId, () => new Queue('This account', AT_ONCE));
  const output = await queue.run(() => app.supervisor.run('runErrand', { personId: whose.personId, errand }));

  const reply = errandReplySchema.safeParse(output).data;
  if (reply && 'failure' in reply)
    throw new Refusal('conflict', reply.failure, reply.needsToken ? [{ path: 'token', message: reply.failure }] : []);
  const result = ERRANDS[name].result.safeParse(reply?.result);
  if (!result.success) throw new Refusal('conflict', 'The account gave an answer that could not be read.');
  return result.data as ErrandResult<Name>;
}
