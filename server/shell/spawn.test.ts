import { type ChildProcess, spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { expect, test } from 'vitest';
import { spawnWhenPossible } from './spawn';

/** As Node reports a failed fork. */
function outOfProcesses() {
  const child = new EventEmitter();
  process.nextTick(() => child.emit('error', Object.assign(new Error('spawn EAGAIN'), { code: 'EAGAIN' })));
  return child as ChildProcess;
}

test('it tries again while the account has no process to spare, and for no other fault', async () => {
  let tries = 0;
  const child = await spawnWhenPossible(() => (++tries < 3 ? outOfProcesses() : spawn('sh', ['-c', 'exit 7'])));
  expect([tries, await once(child, 'exit')]).toEqual([3, [7, null]]);
  await expect(spawnWhenPossible(() => spawn('/no/such/program'))).rejects.toThrow('ENOENT');
});
