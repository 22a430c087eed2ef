import { json } from 'node:stream/consumers';
import type { Errand } from '../protocol/errand';
import { performErrand } from './errands';

// An agent's `pkill node` misses this name, and its SIGUSR1 opens no inspector.
process.title = 'ag-errand';
process.on('SIGUSR1', () => {});

const { errand, environment } = (await json(process.stdin)) as { errand: Errand; environment: Record<string, string> };
process.stdout.write(JSON.stringify(await performErrand(errand, environment)));
