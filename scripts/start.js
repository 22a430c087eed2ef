import path from 'node:path';
import { prepare } from './bootstrap/prepare.js';
import { main } from './bootstrap/steps.js';

await main(prepare);
const bin = path.resolve('bin/agent-guard.js');
process.argv = [process.execPath, bin, 'serve'];
await import(bin);
