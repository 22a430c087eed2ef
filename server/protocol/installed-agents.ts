import { existsSync, readlinkSync } from 'node:fs';
import path from 'node:path';
import type { Layout } from './layout';

/** A link to the version in use. Older ones stay beside it while sessions still run them. */
export function currentLink(layout: Layout, agent: string): string {
  return path.join(layout.agents, path.basename(agent), 'current');
}

export function installedVersion(layout: Layout, agent: string): string | undefined {
  const link = currentLink(layout, agent);
  return existsSync(link) ? readlinkSync(link) : undefined;
}

export function installedPrefix(layout: Layout, agent: string): string | undefined {
  const version = installedVersion(layout, agent);
  return version && path.join(currentLink(layout, agent), '..', version);
}
