import { type Dispatcher, EnvHttpProxyAgent, request } from 'undici';

const TIMEOUT_MS = 10_000;

/** Follows HTTP_PROXY, HTTPS_PROXY and NO_PROXY, as Node's own `fetch` does not. */
let network: Dispatcher | undefined;

/** Returns why it failed. An error's own message may quote the address, and so may the reply, so neither is passed on. */
export async function post(url: string, message: object): Promise<string | null> {
  try {
    // Company proxies often refuse a tunnel to port 80.
    network ??= new EnvHttpProxyAgent({ proxyTunnel: false });
    const { statusCode, body } = await request(url, {
      dispatcher: network,
      method: 'POST',
      headers: { 'content-type': 'application/json', 'user-agent': 'agent-guard' },
      body: JSON.stringify(message),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await body.dump();
    return statusCode < 300 ? null : `It answered with status ${statusCode}.`;
  } catch (error) {
    const { name, code } = error as NodeJS.ErrnoException;
    if (!network) return 'HTTP_PROXY and HTTPS_PROXY must be addresses such as http://proxy.example.com:3128.';
    return `It could not be reached (${typeof code === 'string' ? code : name}).`;
  }
}
