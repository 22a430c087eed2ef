import { serveJobs } from '../jobs/serve-jobs';
import { JOBS } from './jobs';

serveJobs(JOBS);
