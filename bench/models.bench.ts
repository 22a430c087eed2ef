// What the gateway adds to a model's first byte, timed from inside a real session. Needs root.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { TestConsole } from '@/e2e/support/console';
import { run } from '@/server/run';
import { commitFiles } from '@/server/workspace/testing/git-server';
import { percentile, report } from './report';

/** Prints the time to the first byte of each reply's body. */
const CLIENT = `
  import { once } from 'node:events';
  import { request } from 'node:http';
  const { ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY } = process.env;
  const body = Buffer.from(JSON.stringify({ model: 'm', prompt: 'x'.repeat(process.argv[2] * 1000) }));
  const times = [];
  for (let count = 0; count < 300; count++) {
    const start = performance.now();
    const options = { method: 'POST', headers: { 'x-api-key': ANTHROPIC_API_KEY } };
    const [reply] = await once(request(ANTHROPIC_BASE_URL + '/v1/messages', options).end(body), 'response');
    if (reply.statusCode !== 200) throw new Error('Status ' + reply.statusCode);
    await once(reply.once('data', () => times.push(performance.now() - start)), 'end');
  }
  console.log(JSON.stringify(times));`;
const PROMPTS_KB = [10, 500];
const KEY = 'bench-key-0123456789-abcdefghij';

const event = (data: object): string => `data: ${JSON.stringify(data)}\n\n`;
const model = createServer(async (request, response) => {
  await once(request.resume(), 'end');
  response.write(event({ type: 'message_start', message: { model: 'm', usage: { input_tokens: 10 } } }));
  setTimeout(() => response.end(event({ type: 'message_delta', usage: { output_tokens: 5 } })), 5);
});
await once(model.listen(0, '127.0.0.1').unref(), 'listening');
const variables = {
  ANTHROPIC_BASE_URL: `http://127.0.0.1:${(model.address() as AddressInfo).port}`,
  ANTHROPIC_API_KEY: KEY,
};

const app = await TestConsole.start();
try {
  const folder = path.join(app.scratch, 'project');
  commitFiles(folder, { 'client.mjs': CLIENT });
  for (const [name, value] of Object.entries(variables)) await app.owner.put(`/api/team/variables/${name}`, { value });
  const session = await app.owner.launch({ projectId: await app.addProject('bench', folder) });
  await session.waitForState('idle');
  const workspace = String((await session.view()).workspace);
  for (const size of PROMPTS_KB) {
    const direct = JSON.parse(await run([process.execPath, 'client.mjs', `${size}`], { cwd: folder, env: variables }));
    await session.type(`node client.mjs ${size} > times.json; echo finished-$((${size}))\r`);
    await session.waitForScreen(`finished-${size}`);
    const through = JSON.parse(readFileSync(path.join(workspace, 'times.json'), 'utf8'));
    const added = (percent: number): number => percentile(through, percent) - percentile(direct, percent);
    report(`Added to the first byte, prompt of ${size} kB, median`, added(50), 'ms', { atMost: 5 });
    report(`Added to the first byte, prompt of ${size} kB, p95`, added(95), 'ms');
  }
} finally {
  await app.remove();
}
