import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { type AddressInfo, isIP } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { OUR_IDENTITY } from '../git';

export const GIT_TOKEN = 'plain-looking-git-login-4711';

export function gitIn(folder: string, ...args: string[]): string {
  const env = { PATH: process.env.PATH, ...OUR_IDENTITY } as unknown as NodeJS.ProcessEnv;
  return execFileSync('git', args, { cwd: folder, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: 1e8 }).trimEnd();
}

export function writeFiles(folder: string, files: Record<string, string | Buffer>): void {
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    writeFileSync(path.join(folder, file), content);
  }
}

export function commitFiles(folder: string, files: Record<string, string | Buffer>): void {
  mkdirSync(folder, { recursive: true });
  gitIn(folder, 'init', '-qb', 'main');
  writeFiles(folder, files);
  gitIn(folder, 'add', '--all');
  gitIn(folder, '-c', 'gc.auto=0', 'commit', '-qm', `Add ${Object.keys(files)[0]}`);
}

export type GitServer = Awaited<ReturnType<typeof startGitServer>>;

/**
 * `git http-backend` on loopback, serving acme/shop.git to whoever gives GIT_TOKEN.
 * With `secureHost`, a loopback address, it speaks HTTPS on port 443, which is where a git@ address leads.
 * If that is a name, it takes any `port` on 127.0.0.1, which the test must dial in the name's place.
 */
export async function startGitServer(files: Record<string, string | Buffer>, secureHost?: string) {
  const root = mkdtempSync(path.join(tmpdir(), 'agent-guard-git-'));
  const folder = path.join(root, 'acme/shop.git');
  commitFiles(folder, files);
  const traffic = { bytesSent: 0, passwords: [] as string[] };

  const settings = { token: GIT_TOKEN };
  /** The first that returns true has answered. */
  const handlers: ((request: IncomingMessage, response: ServerResponse) => boolean | Promise<boolean>)[] = [];

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const [scheme, credentials = ''] = request.headers.authorization?.split(' ') ?? [];
    const password = scheme === 'Basic' ? atob(credentials).split(':')[1] : credentials;
    if (password) traffic.passwords.push(password);
    if (password !== settings.token) return response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
    for (const handle of handlers) if (await handle(request, response)) return;
    const url = new URL(request.url!, 'http://localhost');
    const env = {
      ...{ PATH: process.env.PATH, GIT_PROJECT_ROOT: root, GIT_HTTP_EXPORT_ALL: '1', REMOTE_USER: 'someone' },
      ...{ REQUEST_METHOD: request.method, PATH_INFO: url.pathname, QUERY_STRING: url.search.slice(1) },
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
      HTTP_GIT_PROTOCOL: request.headers['git-protocol'],
    };
    const backend = spawn('git', ['http-backend'], { env: env as unknown as NodeJS.ProcessEnv });
    request.pipe(backend.stdin).on('error', () => request.resume());
    const output = await buffer(backend.stdout);
    const end = output.indexOf('\r\n\r\n');
    const { Status = '200', ...headers } = Object.fromEntries(
      String(output.subarray(0, end))
        .split('\r\n')
        .map((line) => line.split(': ')),
    );
    traffic.bytesSent += output.length - end;
    response.writeHead(Number.parseInt(Status, 10), headers).end(output.subarray(end + 4));
  }

  const certificate = path.join(root, 'certificate.pem');
  const isName = secureHost && !isIP(secureHost);
  function selfSigned() {
    const key = path.join(root, 'key.pem');
    const request = `req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=${secureHost} -addext subjectAltName=${isName ? 'DNS' : 'IP'}:${secureHost}`;
    execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', certificate], { stdio: 'pipe' });
    return { key: readFileSync(key), cert: readFileSync(certificate) };
  }
  const server = secureHost
    ? createSecureServer(selfSigned(), answer).listen(isName ? 0 : 443, isName ? '127.0.0.1' : secureHost)
    : createServer(answer).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const origin = secureHost ? `https://${secureHost}` : `http://127.0.0.1:${port}`;

  return {
    ...{ origin, port, root, folder, traffic, certificate, settings, handlers },
    url: `${origin}/acme/shop.git`,
    git: (...args: string[]) => gitIn(folder, ...args),
    async close(): Promise<void> {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
      rmSync(root, { recursive: true, force: true });
    },
  };
}
