import { DEFAULT_HOSTS, TELEMETRY_HOSTS } from '@/common/policy/default-hosts';
import type { Endpoint } from './connection';

/** Such as `us-east-1` or `europe-west4`. No wildcard would do: `sts.s3.amazonaws.com` is somebody's bucket. */
const REGION = '[a-z]+(?:-[a-z]+){1,2}-?\\d{1,2}';

function anyOf(hosts: string[]): RegExp {
  const sources = hosts.map((host) => host.replaceAll('.', '\\.').replace('*', '.+').replace('{region}', REGION));
  return new RegExp(`^(?:${sources.join('|')})$`);
}

const GROUPS = DEFAULT_HOSTS.map(({ hosts, ports }) => ({ names: anyOf(hosts), ports }));
const TELEMETRY = anyOf(TELEMETRY_HOSTS);

export function isDefaultHost({ host, port }: Endpoint): boolean {
  return GROUPS.some(({ names, ports }) => ports.includes(port) && names.test(host));
}

export function isTelemetryHost(host: string): boolean {
  return TELEMETRY.test(host);
}
