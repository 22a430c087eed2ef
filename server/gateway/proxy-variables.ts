const PROXY_VARIABLE = /^(https?|all|no)_proxy$/i;

/** The gateway uses the proxy for a session, which so needs neither its address nor its password. */
export function withoutProxy(variables: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(variables).filter(([name]) => !PROXY_VARIABLE.test(name)));
}
