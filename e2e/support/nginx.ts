import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { eventually } from './client';
import { ROOT, type TestConsole } from './console';

/** Runs the documented site on loopback, with the certificate in the install's scratch folder. Returns its stop. */
export async function startNginx(app: TestConsole, port: number, previewPorts: string): Promise<() => Promise<void>> {
  const at = (name: string) => path.join(app.scratch, name);
  const site = readFileSync(path.join(ROOT, 'docs/examples/nginx.conf'), 'utf8')
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replace('listen 18100-18199', `listen 127.0.0.1:${previewPorts}`)
    .replace('127.0.0.1:3000;', `127.0.0.1:${app.port};`)
    .replaceAll('/etc/ssl', app.scratch);
  writeFileSync(at('nginx.conf'), `daemon off; pid ${at('nginx.pid')}; events {} http { access_log off; ${site} }`);
  const nginx = spawn('/usr/sbin/nginx', ['-e', 'stderr', '-c', at('nginx.conf')], { stdio: 'inherit' });
  const exited = once(nginx, 'exit');
  await eventually('nginx', async () => existsSync(at('nginx.pid')));
  return async () => {
    nginx.kill();
    await exited;
  };
}
