import { BASE_URL_VARIABLES } from '@/common/model-providers';
import type { Dialer } from '../../gateway/dialer';
import { Gateway } from '../../gateway/gateway';
import { Surroundings } from '../../gateway/surroundings';
import type { KeeperStart } from '../../protocol/launch';
import type { OwnNetwork } from '../../sandbox/network';
import type { Notices } from '../notices';
import type { Recorder } from '../recorder';
import type { Reporter } from '../reporter';
import { ConnectionLog } from './connection-log';
import { NetworkGate, type NetworkGateParts } from './network-gate';
import { Traffic } from './traffic';

export interface NetworkParts extends Omit<NetworkGateParts, 'surroundings' | 'log' | 'traffic'> {
  dialer: Dialer;
  notices: Notices;
  recorder: Recorder;
  reporter: Reporter;
}

export interface SessionNetwork {
  gate: NetworkGate;
  surroundings: Surroundings;
  traffic: Traffic;
  /** Until this resolves, nothing leaves the session. */
  opened: Promise<void>;
}

/** Puts a gateway at the way out of the session's network. */
export function openNetwork(
  { launch, environment }: KeeperStart,
  network: OwnNetwork,
  parts: NetworkParts,
): SessionNetwork {
  const { dialer, notices, recorder, reporter, world } = parts;
  const surroundings = new Surroundings(network.description, {
    repository: launch.checkout?.git.repository,
    urls: [...BASE_URL_VARIABLES.map((name) => launch.variables[name]), environment.npm_config_registry],
    services: launch.checkout?.services ?? [],
  });
  const traffic = new Traffic((counts) => {
    const hosts = counts.map((each) => ({ ...each, host: recorder.text(each.host, 250) }));
    reporter.report({ type: 'hosts', hosts });
  });
  const log = new ConnectionLog(recorder, reporter, notices, world.workspace);
  const gate = new NetworkGate({ ...parts, surroundings, log, traffic });
  return { gate, surroundings, traffic, opened: new Gateway(dialer, gate).open(network, surroundings.onLoopback) };
}
