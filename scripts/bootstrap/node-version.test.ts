import { expect, test } from 'vitest';
import { engines } from '@/package.json';
import { packages } from '@/package-lock.json';
import { isInRange } from './node-version.js';

test('we accept the versions of Node that Prisma does', () => {
  expect(engines.node).toBe(packages['node_modules/prisma'].engines.node);
  const versions = '18.20.0 20.18.3 20.19.0 20.20.2 21.7.3 22.11.0 22.12.0 23.11.0 24.0.0 26.1.0'.split(' ');
  expect(versions.filter((version) => isInRange(version, engines.node)).join(' ')).toBe(
    '20.19.0 20.20.2 22.12.0 24.0.0 26.1.0',
  );
});
