import { hostAndPort } from '@/common/policy/hosts';
import { rereadCall } from '../reader';
import type { Value } from '../reader/value';
import type { ToolCall } from '../types';
import type { World } from '../world';
import { isLoopback } from './address';
import type { Connection, Endpoint } from './connection';
import { endpointOfUrl } from './endpoints';

/** Each may become a request. The rest are asked about when they are dialled. */
const MAX_NAMED = 10;

/** Whether git's settings may lead it elsewhere than this. */
type IsRewritten = (to: Endpoint) => boolean;

/** The hosts that a call would connect to, as far as its text says. The session's own loopback is never one. */
export function hostsNamedIn(call: ToolCall, world: World, isRewritten: IsRewritten = () => false): Connection[] {
  const kind = call.tool === 'WebFetch' ? 'fetch' : 'process';
  const named = new Map<string, Connection>();
  for (const found of endpointsIn(call, world, isRewritten))
    if (found && !isLoopback(found.host)) named.set(hostAndPort(found), { ...found, kind });
  return [...named.values()].slice(0, MAX_NAMED);
}

function endpointsIn(call: ToolCall, world: World, isRewritten: IsRewritten): (Endpoint | undefined)[] {
  // One fetch of Gemini CLI's may have several addresses, a line each.
  if (call.tool === 'WebFetch') return String(call.input.url).split('\n').flatMap(fetched);
  if (call.tool !== 'Bash') return [];
  const { commands, wrappers } = rereadCall(call, world);
  const filled = (value: Value): string => value.fill();
  // A script may never reach a host that it names.
  const reached = [...commands, ...wrappers].filter(({ place, unsure }) => !(place && unsure));
  return reached.flatMap(({ name, declaration: { connects }, options, args, remote }) => {
    const named = connects && !remote ? connects(options.map(filled), args.map(filled)) : [];
    return named.filter((to) => !(to && name === 'git' && isRewritten(to)));
  });
}

/** Claude Code fetches an `http` address over `https`. */
function fetched(url: string): (Endpoint | undefined)[] {
  const found = endpointOfUrl(url.trim());
  return found?.port === 80 ? [found, { ...found, port: 443 }] : [found];
}
