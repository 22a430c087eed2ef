import { type ConnectionOptions, createSecureContext, rootCertificates } from 'node:tls';
import { attempt } from '@/guard/errors';
import { readBoundedFile } from '@/guard/files';

const SYSTEM_AUTHORITIES = '/etc/ssl/certs/ca-certificates.crt';
const MAX_BYTES = 4e6;

/** The gateway speaks TLS in git's place, so it follows the variables that git would. */
export function gitTls(variables: Record<string, string | undefined>): ConnectionOptions {
  const {
    GIT_SSL_CAINFO,
    GIT_SSL_CERT,
    GIT_SSL_KEY = GIT_SSL_CERT,
    GIT_SSL_NO_VERIFY,
    NODE_EXTRA_CA_CERTS,
  } = variables;
  const read = (file?: string): string | undefined => file && attempt(() => readBoundedFile(file, MAX_BYTES));
  const authorities = [SYSTEM_AUTHORITIES, NODE_EXTRA_CA_CERTS, GIT_SSL_CAINFO].flatMap((file) => read(file) || []);
  return {
    secureContext: createSecureContext({
      ca: [...rootCertificates, ...authorities],
      cert: read(GIT_SSL_CERT),
      key: read(GIT_SSL_KEY),
    }),
    rejectUnauthorized: GIT_SSL_NO_VERIFY === undefined,
  };
}
