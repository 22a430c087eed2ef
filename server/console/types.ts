import type { api } from './api';

/** The pages' client takes its types from the routes themselves. */
export type Api = typeof api;
