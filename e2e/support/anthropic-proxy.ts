import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request as forward } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import type { MockModel } from './mock-model';

/**
 * Claude Code asks for an organisation's settings only when it has no base URL. So this proxy plays Anthropic's API
 * itself, in front of the mock model. It opens no connection to any other host.
 */
export async function startAnthropicProxy(folder: string, model: MockModel, settings: () => Promise<object>) {
  const [key, cert] = [path.join(folder, 'proxy.key'), path.join(folder, 'proxy.crt')];
  const name = ['-subj', '/CN=api.anthropic.com', '-addext', 'subjectAltName=DNS:api.anthropic.com'];
  execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', cert, ...name], {
    stdio: 'ignore',
  });
  const api = createTlsServer({ key: readFileSync(key), cert: readFileSync(cert) }, async (request, response) => {
    const { url, method, headers } = request;
    if (url?.startsWith('/api/claude_code/settings')) {
      const body = JSON.stringify({ uuid: crypto.randomUUID(), checksum: 'sha256:0', settings: await settings() });
      return response.writeHead(200, { 'content-type': 'application/json' }).end(body);
    }
    const onward = forward(`${model.url}${url}`, { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
    );
    request.pipe(onward.on('error', () => response.destroy()));
  });
  const proxy = createServer().on('connect', (_, socket) => {
    socket.on('error', () => socket.destroy()).write('HTTP/1.1 200 OK\r\n\r\n');
    api.emit('connection', socket);
  });
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');
  return { url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`, certificate: readFileSync(cert, 'utf8') };
}
