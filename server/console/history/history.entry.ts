import { constants, getPriority, setPriority } from 'node:os';
import { serveJobs } from '../jobs/serve-jobs';
import { JOBS } from './jobs';

process.title = 'ag-history';
// Hooks and pages come first.
setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
process.once('disconnect', () => process.exit());
serveJobs(JOBS);
