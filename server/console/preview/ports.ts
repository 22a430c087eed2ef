import type { Context } from '../app';
import type { Page } from '../http/schemas';
import { findSession } from '../sessions/find';
import { namedOrigin, previewDomain } from './addresses';

export interface PortView {
  port: number;
  url: string;
}

/** The servers that listen in a session, lowest port first. `consoleHost` is the request's Host. */
export async function listPorts(context: Context, sessionId: string, consoleHost: string): Promise<Page<PortView>> {
  const { settings, keepers, previewPorts } = context.app;
  await findSession(context, sessionId);
  const ports = (await keepers.get(sessionId)?.listPorts()) ?? [];
  const items = previewDomain(settings)
    ? ports.map((port) => ({ port, url: `${namedOrigin(settings, { sessionId, port }, consoleHost)}/` }))
    : (await previewPorts.assign(sessionId, ports)).map(({ port, outerPort }) => ({
        port,
        url: Object.assign(new URL(settings.url), { port: outerPort }).href,
      }));
  return { items, next: null };
}
