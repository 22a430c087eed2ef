import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { Ports } from './ports';

test.each([
  ['127.0.0.1', '127.0.0.1'],
  ['127.0.0.2', '127.0.0.2'],
  ['0.0.0.0', '127.0.0.1'],
  ['::1', '::1'],
  ['::', '::1'],
  ['::ffff:127.0.0.1', '127.0.0.1'],
])("a session's server on %s is reached at %s, and no other server is", async (host, address) => {
  const script = `const server = net.createServer().listen(0, '${host}', () => console.log('' + server.address().port))`;
  const child = spawn(process.execPath, ['-e', script]);
  const others = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void [child.kill(), others.close()]);
  const port = Number(await once(child.stdout, 'data'));
  const ports = new Ports(process.pid, () => [child.pid!]);

  expect(await ports.list()).toEqual([port]);
  expect(await ports.addressOf(port)).toBe(address);
  expect(await ports.addressOf((others.address() as any).port)).toBeUndefined();
  child.kill();
  await once(child, 'exit');
  expect(await ports.list()).toEqual([]);
});
