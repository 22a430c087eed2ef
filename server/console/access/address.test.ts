import { afterEach, expect, test, vi } from 'vitest';
import { readSettings } from '../../settings';
import { clientAddress } from './address';

const HTTPS = 'https://agents.example.com';

afterEach(() => void vi.unstubAllEnvs());

test.each([
  // AGENT_GUARD_URL, AGENT_GUARD_TRUSTED_PROXIES, peer, X-Forwarded-For, counted as
  ['', '', '127.0.0.1', '192.0.2.1', '127.0.0.1'],
  [HTTPS, '', '127.0.0.1', '192.0.2.1', '192.0.2.1'],
  [HTTPS, '', '::ffff:127.0.0.1', '192.0.2.1, 2001:db8::2', '2001:db8::2'],
  [HTTPS, '', '127.0.0.1', 'unknown', '127.0.0.1'],
  [HTTPS, '', '127.0.0.1', undefined, '127.0.0.1'],
  [HTTPS, '', '198.51.100.1', '192.0.2.1', '198.51.100.1'],
  [HTTPS, 'none', '127.0.0.1', '192.0.2.1', '127.0.0.1'],
  [HTTPS, '198.51.100.1, 198.51.100.2', '198.51.100.2', '192.0.2.1', '192.0.2.1'],
  [HTTPS, '198.51.100.1', '127.0.0.1', '192.0.2.1', '127.0.0.1'],
])('at "%s", trusting "%s": %s forwarding for %s counts as %s', (url, proxies, peer, forwardedFor, expected) => {
  vi.stubEnv('AGENT_GUARD_URL', url).stubEnv('AGENT_GUARD_TRUSTED_PROXIES', proxies);
  expect(clientAddress(readSettings(), peer, forwardedFor)).toBe(expected);
});

test('a proxy that is not an address is refused', () => {
  vi.stubEnv('AGENT_GUARD_TRUSTED_PROXIES', 'proxy.example.com');
  expect(readSettings).toThrow('AGENT_GUARD_TRUSTED_PROXIES must be IP addresses');
});
