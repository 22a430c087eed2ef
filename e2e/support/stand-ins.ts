// Servers that stand in for the outside, in an `OfflineNetwork`.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { createServer } from 'node:net';
import path from 'node:path';

/** One for all these names. Its file is the authority to trust. */
export function makeCertificate(folder: string, names: string[]) {
  const [key, file] = [path.join(folder, 'stand-in.key'), path.join(folder, 'stand-in.crt')];
  const subject = ['-subj', '/CN=Stand-in', '-addext', `subjectAltName=${names.map((name) => `DNS:${name}`)}`];
  const newKey = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', key];
  execFileSync('openssl', ['req', '-x509', ...newKey, '-out', file, ...subject], { stdio: 'ignore' });
  return { key: readFileSync(key, 'utf8'), cert: readFileSync(file, 'utf8') };
}

/** Answers with the name that it was asked under, and notes each request. */
export function webServer(tls?: { key: string; cert: string }) {
  const requests: string[] = [];
  const server = (tls ? createHttpsServer(tls) : createHttpServer()).on('request', (request, response) => {
    requests.push(`${request.headers.host}${request.url}`);
    request.resume().on('end', () => response.end(`Served by ${request.headers.host}\n`));
  });
  return Object.assign(server, { requests });
}

/** Speaks first, as mail and MySQL servers do. It answers only once the client has ended, and counts its connections. */
export function greetingServer() {
  const server = Object.assign(createServer({ allowHalfOpen: true }), { reached: 0 });
  return server.on('connection', (socket) => {
    server.reached++;
    let bytes = 0;
    socket.on('error', () => {}).write('Hello.\n');
    socket.on('data', (data) => (bytes += data.length)).on('end', () => socket.end(`Got ${bytes} bytes.\n`));
  });
}
