import { type Dispatcher, EnvHttpProxyAgent, request } from 'undici';

const TIMEOUT_MS = 10_000;
/** One odd reply must not silence the webhook for days. */
const MAX_RETRY_AFTER_MS = 3600_000;

/** Follows HTTP_PROXY, HTTPS_PROXY and NO_PROXY, as Node's own `fetch` does not. */
let network: Dispatcher | undefined;

export interface Delivery {
  /** Why it failed. An error's own message may quote the address, and so may the reply, so neither is passed on. */
  error: string | null;
  /** From the reply's `Retry-After`. */
  retryAt?: Date;
}

export async function post(url: string, message: object): Promise<Delivery> {
  try {
    // Company proxies often refuse a tunnel to port 80.
    network ??= new EnvHttpProxyAgent({ proxyTunnel: false });
    const { statusCode, headers, body } = await request(withApiVersion(url), {
      dispatcher: network,
      method: 'POST',
      headers: { 'content-type': 'application/json', 'user-agent': 'agent-guard' },
      body: JSON.stringify(message),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    // A Teams connector answers 200, and gives the real status in its text.
    const [, teamsStatus] = /Teams endpoint returned HTTP error (\d{3})/.exec(await firstChunk(body)) ?? [];
    const status = Number(teamsStatus ?? statusCode);
    if (status < 300) return { error: null };
    return { error: `It answered with status ${status}.`, retryAt: retryTimeOf(String(headers['retry-after'])) };
  } catch (error) {
    const { name, code } = error as NodeJS.ErrnoException;
    if (!network)
      return { error: 'HTTP_PROXY and HTTPS_PROXY must be addresses such as http://proxy.example.com:3128.' };
    return { error: `It could not be reached (${typeof code === 'string' ? code : name}).` };
  }
}

/** The address that Discord hands out names no version, and its old default gives `Retry-After` in milliseconds. */
export function withApiVersion(url: string): string {
  return url.replace(/^(https:\/\/(?:\w+\.)?discord(?:app)?\.com\/api)\/webhooks\//, '$1/v10/webhooks/');
}

async function firstChunk(body: AsyncIterable<Buffer>): Promise<string> {
  for await (const chunk of body) return chunk.toString();
  return '';
}

/** The header holds seconds or a date. */
function retryTimeOf(header: string): Date | undefined {
  const waitMs = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return waitMs > 0 ? new Date(Date.now() + Math.min(waitMs, MAX_RETRY_AFTER_MS)) : undefined;
}
