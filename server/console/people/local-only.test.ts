import { expect, test } from 'vitest';
import type { Settings } from '../../settings';
import { localOnlyFix } from './local-only';

const DEFAULT = 'http://agent-guard.localhost:3000';

test.each([
  ['127.0.0.1', DEFAULT, 'HOST=0.0.0.0 AGENT_GUARD_URL=http://192.0.2.7:3000'],
  ['::1', 'http://[::1]:3000', 'HOST=0.0.0.0 AGENT_GUARD_URL=http://192.0.2.7:3000'],
  ['0.0.0.0', DEFAULT, 'HOST=0.0.0.0 AGENT_GUARD_URL=http://192.0.2.7:3000'],
  ['192.0.2.9', DEFAULT, 'HOST=192.0.2.9 AGENT_GUARD_URL=http://192.0.2.9:3000'],
  ['2001:db8::9', DEFAULT, 'HOST=2001:db8::9 AGENT_GUARD_URL=http://[2001:db8::9]:3000'],
  ['localhost', 'http://box.example:3000', 'HOST=0.0.0.0 AGENT_GUARD_URL=http://box.example:3000'],
  ['0.0.0.0', 'http://box.example:3000', undefined],
  ['127.0.0.1', 'https://agents.example.com', undefined],
  ['127.0.0.1', 'http://agents.example.com', undefined],
])('HOST %s at %s needs: %s', (host, url, fix) => {
  expect(localOnlyFix({ host, url, port: 3000 } as Settings, () => '192.0.2.7')).toBe(fix);
});
