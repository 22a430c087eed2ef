import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';

export function makeCertificate(folder: string, host: string): { key: Buffer; cert: Buffer } {
  const [key, cert] = [path.join(folder, `${host}.key`), path.join(folder, `${host}.crt`)];
  const options = ['-x509', '-newkey', 'rsa:2048', '-nodes', '-subj', `/CN=${host}`];
  execFileSync('openssl', ['req', ...options, '-keyout', key, '-out', cert], { stdio: 'pipe' });
  return { key: readFileSync(key), cert: readFileSync(cert) };
}
