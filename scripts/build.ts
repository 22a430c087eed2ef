import { execFileSync } from 'node:child_process';
import { buildStamp } from './bootstrap/stamps.js';

const stamp = buildStamp();
await import('./prisma-client');
await import('./bundle');
execFileSync('node_modules/.bin/next', ['build'], {
  stdio: 'inherit',
  env: { ...process.env, NEXT_TELEMETRY_DISABLED: '1' },
});
stamp.save();
