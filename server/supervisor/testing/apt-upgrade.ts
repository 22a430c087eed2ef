// Runs inside the namespaces of packages.test.ts, where apt's and dpkg's folders are empty ones of its own.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { installPackages } from '../packages';

const CONFFILE = '/mnt/sample.conf';
const served = new Map<string, string | Buffer>();

function write(file: string, content: string): void {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, content);
}

function publish(version: number): string {
  const control = `Package: sample\nVersion: ${version}\nArchitecture: all\nMaintainer: Test\nDescription: Test\n`;
  const file = `/mnt/sample-${version}.deb`;
  write('/mnt/build/DEBIAN/control', control);
  write('/mnt/build/DEBIAN/conffiles', `${CONFFILE}\n`);
  write(`/mnt/build${CONFFILE}`, `from version ${version}`);
  execFileSync('dpkg-deb', ['--build', '/mnt/build', file]);
  const deb = readFileSync(file);
  served.set('sample.deb', deb);
  served.set(
    'Packages',
    `${control}Filename: sample.deb\nSize: ${deb.length}\nSHA256: ${createHash('sha256').update(deb).digest('hex')}\n`,
  );
  return file;
}

async function install(): Promise<void> {
  const { versions } = await installPackages({ names: ['sample'] });
  const status = execFileSync('dpkg-query', ['--show', '--showformat=${Status}', 'sample']);
  console.log(`${versions}, ${status}: ${readFileSync(CONFFILE)}`);
}

// The repository's name leads nowhere, so apt reaches it through this proxy or not at all.
const proxy = createServer(({ url = '' }, response) => {
  const body = served.get(path.basename(url));
  response.writeHead(body ? 200 : 404, { 'content-length': body?.length ?? 0 }).end(body);
});
await once(proxy.listen(3128, '127.0.0.1').unref(), 'listening');
process.env.HTTP_PROXY = 'http://127.0.0.1:3128';
write('/etc/apt/sources.list', 'deb [trusted=yes] http://packages.test/ ./\n');
write('/etc/apt/apt.conf', 'APT::Sandbox::User "root";\n');
write('/var/lib/dpkg/status', '');
for (const folder of ['/var/lib/dpkg/updates', '/var/lib/dpkg/info', '/var/log/apt']) mkdirSync(folder);

publish(1);
await install();

writeFileSync(CONFFILE, 'edited');
publish(2);
// A name that apt does not know has the lists fetched again.
await installPackages({ names: ['no-such-package'] }).catch(() => {});
await install();

// What a power cut between unpacking and configuring leaves.
execFileSync('dpkg', ['--unpack', publish(3)]);
writeFileSync('/var/lib/dpkg/updates/0000', '');
await install();
