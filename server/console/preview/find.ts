import { Refusal } from '../../errors';
import type { App } from '../app';
import { isPreviewPort, namedPreview, type Preview } from './addresses';

/** The address of a request with this Host, if it is one of a preview. The console never answers at those. */
export function previewAddress({ settings }: App, host = ''): URL | undefined {
  const address = URL.parse(`${new URL(settings.url).protocol}//${host}`);
  return address && (namedPreview(settings, address) || isPreviewPort(settings, address)) ? address : undefined;
}

export async function findPreview({ settings, db }: App, address: URL | undefined): Promise<Preview> {
  const named = address && namedPreview(settings, address);
  if (named) return named;
  const row = address && (await db.previewPort.findUnique({ where: { outerPort: Number(address.port) } }));
  if (!row) throw new Refusal('not_found', 'There is no preview at this address.');
  const { sessionId, port } = row;
  return { sessionId, port, origin: address.origin, consoleOrigin: settings.url, sharesHost: true };
}
