import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { PROVIDER_IDS, PROVIDERS } from '@/common/model-providers';
import { Dialer } from '../gateway/dialer';
import { Forwarder } from '../gateway/forwarder';
import { dialAdmitted } from '../gateway/gateway';
import { localPathOf } from '../gateway/models/keys';
import { ModelGateway, modelServer } from '../gateway/models/model-gateway';
import { ProxySettings } from '../gateway/proxy';
import { lookUpRates } from '../prices/look-up';
import type { KeeperStart } from '../protocol/launch';
import type { ModelRoutes } from '../protocol/models';
import type { Sandbox } from '../sandbox/sandbox';
import { Budget } from './budget';
import type { Link } from './link';
import type { SessionNetwork } from './network/open';
import type { Pause } from './pause';
import type { Recorder } from './recorder';
import type { Reporter } from './reporter';

/** In a session's own network. It lies above the ports that the kernel hands out, so that none of its services has it. */
const MODEL_PORT = 61_001;

export interface ModelListener {
  server: Server;
  /** The variables that point the session's programs at it. */
  variables: Record<string, string>;
}

export interface ModelParts {
  /** It follows the person's and the project's proxy settings too. */
  dialer: Dialer;
  /** Absent where the session has the machine's network. */
  network?: SessionNetwork;
  link: Link;
  pause: Pause;
  recorder: Recorder;
  reporter: Reporter;
}

/** Undefined for a session with no model key. */
export async function listenForModels(start: KeeperStart, sandbox: Sandbox): Promise<ModelListener | undefined> {
  const { launch, environment } = start;
  const providers = PROVIDER_IDS.filter((id) => launch.models?.routes[id]);
  if (providers.length === 0) return undefined;
  const server = modelServer();
  await sandbox.network.listen(server, sandbox.ownNetwork ? MODEL_PORT : 0);
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const baseUrls = providers.map((id) => [PROVIDERS[id].baseUrlVariable, origin + localPathOf(id)]);
  return {
    server,
    variables: { ...Object.fromEntries(baseUrls), ...notProxied({ ...environment, ...launch.variables }) },
  };
}

/** A proxy could not reach this machine's loopback. */
function notProxied(variables: Record<string, string>): Record<string, string> {
  if (new ProxySettings(variables).all.length === 0) return {};
  const listed = variables.no_proxy || variables.NO_PROXY;
  // A star means every host only when it stands alone.
  const hosts = listed === '*' ? listed : [listed || [], '127.0.0.1'].flat().join(',');
  return { no_proxy: hosts, NO_PROXY: hosts };
}

export function serveModels({ launch, environment }: KeeperStart, server: Server, parts: ModelParts): ModelGateway {
  const { network, link, pause, recorder, reporter } = parts;
  const forwarderThrough = (dialer: Dialer): Forwarder =>
    new Forwarder(async (to) => {
      const socket = await (network ? dialAdmitted(dialer, network.gate, to) : dialer.dial(to));
      network?.traffic.connected(to, socket);
      return socket;
    }, environment.NODE_EXTRA_CA_CERTS);
  const forOwnKey = forwarderThrough(parts.dialer);
  // A proxy that a member names would be sent a key that is not theirs.
  const forSharedKey = forwarderThrough(new Dialer(new ProxySettings(environment)));

  const budget = new Budget(launch.budgets, { pause, reporter, lookUpRates });
  link.on('budgets', ({ state }) => budget.update(state));
  const gateway = new ModelGateway({
    standIns: launch.models?.standIns ?? {},
    forwarderFor: (keyOwner) => (keyOwner === 'person' ? forOwnKey : forSharedKey),
    admit: () => budget.admit(),
    onUsage(measured) {
      const usage = { ...measured, model: recorder.text(measured.model, 150) };
      reporter.report({ type: 'model_usage', usage });
      budget.add(usage);
    },
  });
  const setRoutes = (routes: ModelRoutes): void => {
    gateway.routes = routes;
    network?.surroundings.setModelUrls(Object.values(routes).map(({ baseUrl }) => baseUrl));
  };
  setRoutes(launch.models?.routes ?? {});
  link.on('model_routes', ({ routes }) => setRoutes(routes));
  gateway.serve(server);
  return gateway;
}
