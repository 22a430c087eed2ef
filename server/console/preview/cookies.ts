// Browsers send a host's cookies to all of its ports. So the cookies that scripts cannot read are sorted here:
// the console's never reach a session, and on a shared host each session's are kept under names of its own.
import type { Preview } from './addresses';

const RESERVED = /agent-guard-/i;

const prefixOf = ({ sessionId }: Preview): string => `agent-guard-app-${sessionId.slice(0, 8)}.`;
const nameOf = (cookie: string): string => cookie.split('=', 1)[0]?.trim() ?? '';

/** The Cookie header as the session's server gets it. */
export function cookiesForServer(preview: Preview, header = ''): string {
  const prefix = prefixOf(preview);
  const cookies = header.split(';').map((cookie) => cookie.trim());
  const renamed = cookies.filter((cookie) => cookie.startsWith(prefix)).map((cookie) => cookie.slice(prefix.length));
  const names = new Set(renamed.map(nameOf));
  const plain = cookies.filter((cookie) => cookie && !RESERVED.test(nameOf(cookie)) && !names.has(nameOf(cookie)));
  return [...renamed, ...plain].join('; ');
}

/** One Set-Cookie header of the session's server, as the browser gets it. */
export function cookiesForBrowser(preview: Preview, header: string): string[] {
  const [pair = '', ...given] = header.split(';').map((part) => part.trim());
  const name = nameOf(pair);
  // A browser sends a cookie with no name as its bare value, which could pass for any other.
  if (!name || !pair.includes('=')) return [];
  const attributes = given.filter((attribute) => !/^domain\b/i.test(attribute));
  const prefix = prefixOf(preview);
  const isHidden = attributes.some((attribute) => /^httponly\b/i.test(attribute));
  if (RESERVED.test(name) || (preview.sharesHost && isHidden)) return [[prefix + pair, ...attributes].join('; ')];
  const cookie = [pair, ...attributes].join('; ');
  // Servers often leave HttpOnly out when they remove a cookie that had it.
  return preview.sharesHost ? [[`${prefix}${name}=`, ...attributes, 'Max-Age=0'].join('; '), cookie] : [cookie];
}
