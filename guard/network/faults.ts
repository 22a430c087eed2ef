import { entryKey } from '@/common/policy/hosts';
import type { Fault } from '../rules/schemas';
import { classOf, isAddress } from './address';
import type { HostEntry, Network } from './list';

/** Endings that are reserved for private use and for examples, so that no stranger can register a name below them. */
const PRIVATE_ENDINGS = ['internal', 'local', 'localhost', 'lan', 'corp', 'home', 'test', 'example'];

/** What keeps a well-formed list from being saved. */
export function networkFaults({ hosts }: Network): Fault[] {
  const keys = hosts.map(entryKey);
  return hosts.flatMap((entry, index) => {
    const isRepeat = keys.indexOf(entryKey(entry)) < index;
    const message = isRepeat ? 'The list already has this host with these ports. Change that entry' : mistakeIn(entry);
    return message ? { path: `hosts.${index}.host`, message } : [];
  });
}

function mistakeIn({ host, action }: HostEntry): string | undefined {
  if (action === 'deny') return undefined;
  const [address = '', bits] = host.split('/');
  if (isAddress(address) && classOf(address) === 'link_local')
    return 'No session may reach a link-local or metadata address, whatever the list says';
  const ending = /^\*\.([^.]+)$/.exec(host)?.[1];
  const isTooWide = bits === '0' || (ending !== undefined && !PRIVATE_ENDINGS.includes(ending));
  return action === 'allow' && isTooWide
    ? 'This would allow hosts that anyone can own. Name a domain, or set unlisted hosts to Monitor'
    : undefined;
}
