import { constants, getPriority, setPriority } from 'node:os';
import { serveJobs } from '../jobs/serve-jobs';
import { JOBS } from './jobs';

// Hooks and pages come first.
setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
serveJobs('ag-history', JOBS);
