import * as z from 'zod';

export const installSchema = z.object({ version: z.enum(['tested', 'latest']).default('tested') });

export interface AgentView {
  id: string;
  name: string;
  npmPackage: string;
  /** Null until an owner installs it. */
  installedVersion: string | null;
  testedVersion: string;
  /** Rules for a sub-agent type apply only where the CLI names them. */
  namesSubagents: boolean;
  /** The install under way, or the last one if it failed. */
  install: { step: string; startedAt: string; error?: string } | null;
}
