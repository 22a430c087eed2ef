import { writeSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { messageOf } from '@/guard/errors';
import { keeperStartSchema } from '../protocol/launch';
import { dropRoot } from '../sandbox/sandbox';
import { limitLog } from './log-limit';
import { runSession } from './session';
import { setUpAsRoot } from './set-up';

// An agent's `pkill node` misses this name.
process.title = 'ag-keeper';
// Unheard, this signal would open Node's inspector to the agent.
process.on('SIGUSR1', () => {});
limitLog();

const start = keeperStartSchema.parse(await json(process.stdin));
const opened = await setUpAsRoot(start).catch((error: unknown) => {
  console.error(messageOf(error));
  process.exit(1);
});

dropRoot(start.sandbox);
writeSync(1, 'ready');

await runSession(start, opened);
process.exit();
