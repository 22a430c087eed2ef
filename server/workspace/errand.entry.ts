import { json } from 'node:stream/consumers';
import * as z from 'zod';
import { errandSchema } from '../protocol/errand';
import { variablesSchema } from '../protocol/launch';
import { performErrand } from './errands';

// An agent's `pkill node` misses this name, and its SIGUSR1 opens no inspector.
process.title = 'ag-errand';
process.on('SIGUSR1', () => {});

const startSchema = z.object({ errand: errandSchema, environment: variablesSchema });
const { errand, environment } = startSchema.parse(await json(process.stdin));
process.stdout.write(JSON.stringify(await performErrand(errand, environment)));
