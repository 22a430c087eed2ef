import { isIP } from 'node:net';
import { homedir } from 'node:os';
import path from 'node:path';
import * as z from 'zod';
import { CHECKPOINT_LIMITS } from '@/common/checkpoints';
import { Refusal } from './errors';

export interface Settings {
  port: number;
  host: string;
  /** The origin that people open. */
  url: string;
  /** The addresses whose X-Forwarded-For is believed. */
  trustedProxies: string[];
  /** Previews take names below this domain. Without one, they take these ports, first to last, of the console's host. */
  previewDomain?: string;
  previewPorts: [number, number];
  data: string;
  sessionsPerPerson: number;
  processesPerAccount: number;
  /** Whether the control group that `serve` starts in is its own to divide. The systemd unit says so. */
  delegatedControlGroup: boolean;
  retentionDays: number;
  /** For each session. */
  checkpointQuotaMb: number;
}

/** Cookies ignore ports, so the console keeps off the name that agents' dev servers use. */
export const DEFAULT_HOSTNAME = 'agent-guard.localhost';

export const isLoopback = (host: string): boolean => /^(127(\.\d+){3}|\[?::1\]?|(.+\.)?localhost)$/.test(host);

/** HOST as a link spells it, if it is one address that other machines can reach. */
export function publicName(host: string): string | undefined {
  const name = URL.parse(`http://${host.includes(':') ? `[${host}]` : host}`)?.hostname;
  return name && !isLoopback(name) && !['0.0.0.0', '[::]'].includes(name) ? name : undefined;
}

const wholeNumber = (max: number): z.ZodCoercedNumber =>
  z.coerce.number(`must be a whole number from 1 to ${max}`).int().min(1).max(max);

const environmentSchema = z.object({
  PORT: wholeNumber(65_535).default(3000),
  HOST: z.string().default('127.0.0.1'),
  AGENT_GUARD_URL: z
    .url({ protocol: /^https?$/, error: 'must be an address such as https://agents.example.com', abort: true })
    .refine((url) => new URL(url).pathname === '/', 'must have no path: give the console a host name of its own')
    .optional(),
  AGENT_GUARD_TRUSTED_PROXIES: z
    .string()
    .transform((list) => (list === 'none' ? [] : list.split(',').map((address) => address.trim())))
    .refine((addresses) => addresses.every(isIP), 'must be IP addresses split by commas, or none')
    .optional(),
  AGENT_GUARD_PREVIEW_DOMAIN: z
    .string()
    .toLowerCase()
    .regex(/^([a-z\d-]+\.)+[a-z][a-z\d-]*$/, 'must be a domain such as previews.example.net')
    .optional(),
  AGENT_GUARD_PREVIEW_PORTS: z
    .string()
    .transform((range) => range.split('-').map(Number) as [number, number])
    .refine(
      (ends) =>
        ends.length === 2 && ends.every(Number.isInteger) && ends[0] >= 1024 && ends[0] <= ends[1] && ends[1] <= 65_535,
      'must be a range of ports from 1024 up, such as 18100-18199',
    )
    .default([18_100, 18_199]),
  AGENT_GUARD_DATA: z.string().optional(),
  AGENT_GUARD_MAX_SESSIONS: wholeNumber(1000).default(30),
  AGENT_GUARD_MAX_PROCESSES: wholeNumber(1_000_000).default(8192),
  AGENT_GUARD_RETENTION_DAYS: wholeNumber(36_500).default(90),
  AGENT_GUARD_CHECKPOINT_MB: wholeNumber(10_000_000).default(CHECKPOINT_LIMITS.quotaMb),
});

/** Not among the settings that are carried along, since it is true only of the group that it was set in. */
export const DELEGATED_VARIABLE = 'AGENT_GUARD_CGROUP_DELEGATED';

/** The names that `serve` carries across sudo and into a systemd unit. */
export const SETTING_NAMES = Object.keys(environmentSchema.shape);

/** What installs and clones need to reach the network from this machine. */
export const NETWORK_VARIABLES = [
  ...['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()]),
  'NODE_EXTRA_CA_CERTS',
  'npm_config_registry',
];

export function pickVariables(names: string[]): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])));
}

export const isRoot = (): boolean => process.getuid?.() === 0;

export function readSettings(): Settings {
  const { data: env, error } = environmentSchema.safeParse(pickVariables(SETTING_NAMES));
  if (!env)
    throw new Refusal('invalid', error.issues.map((issue) => `${issue.path.join('.')} ${issue.message}`).join('\n'));
  const defaultData = isRoot() ? '/var/lib/agent-guard' : path.join(homedir(), '.local/share/agent-guard');
  const url = new URL(env.AGENT_GUARD_URL ?? `http://${publicName(env.HOST) ?? DEFAULT_HOSTNAME}:${env.PORT}`).origin;
  return {
    port: env.PORT,
    host: env.HOST,
    url,
    // The console speaks no TLS, so an https address means that there is a proxy.
    trustedProxies: env.AGENT_GUARD_TRUSTED_PROXIES ?? (url.startsWith('https:') ? ['127.0.0.1', '::1'] : []),
    previewDomain: env.AGENT_GUARD_PREVIEW_DOMAIN,
    previewPorts: env.AGENT_GUARD_PREVIEW_PORTS,
    data: path.resolve(env.AGENT_GUARD_DATA ?? defaultData),
    sessionsPerPerson: env.AGENT_GUARD_MAX_SESSIONS,
    processesPerAccount: env.AGENT_GUARD_MAX_PROCESSES,
    delegatedControlGroup: process.env[DELEGATED_VARIABLE] === '1',
    retentionDays: env.AGENT_GUARD_RETENTION_DAYS,
    checkpointQuotaMb: env.AGENT_GUARD_CHECKPOINT_MB,
  };
}
