import { execFileSync } from 'node:child_process';

execFileSync('node_modules/.bin/prisma', ['generate', '--schema', 'prisma/schema', '--no-hints'], {
  stdio: 'inherit',
  // Naming any executable as the schema engine stops Prisma from downloading it; `generate` never runs it.
  env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: '1' },
});
