import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { isAddress, isLoopback } from '@/guard/network';
import { webAddressOf } from '../../protocol/web-address';
import type { SandboxNetwork } from '../../sandbox/network';
import type { GitRoute } from '../../workspace/git-environment';
import { destinationOf, ProxySettings } from '../proxy';
import { newStandIn } from '../stand-ins';

const MAX_CONNECTIONS = 256;

/** A port in the sandbox at which git reaches the gateway. */
export interface GitListener {
  server: Server;
  /** The git host's origin. */
  address: URL;
  route: GitRoute;
}

/**
 * Git is told to use plain HTTP for the host, with us as its proxy. So remotes keep their host's name, by which gh and
 * others know the repository. Where git or Git LFS would skip a proxy, they get our own address instead.
 */
export async function listenForGit(
  repository: string,
  network: Pick<SandboxNetwork, 'listen'>,
  { no_proxy, NO_PROXY }: Record<string, string>,
): Promise<GitListener> {
  const address = new URL(webAddressOf(repository).origin);
  const to = destinationOf(address);
  const loopback = isAddress(to.host) && to.host.startsWith('127.') ? to.host : '127.0.0.1';
  const server = httpServer();
  await network.listen(server, 0, loopback);
  const own = `http://${loopback}:${(server.address() as AddressInfo).port}`;
  const isProxied = !isLoopback(to.host) && new ProxySettings({ all_proxy: own, no_proxy, NO_PROXY }).for(to);
  const way = isProxied ? { origin: `http://${address.host}`, proxy: own } : { origin: own };
  return { server, address, route: { ...way, standIn: newStandIn() } };
}

/** With no time limit: a push may be large, and may wait for a person. */
export function httpServer(): Server {
  return Object.assign(createServer({ requestTimeout: 0 }), { maxConnections: MAX_CONNECTIONS });
}
