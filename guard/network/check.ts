import * as z from 'zod';
import { hostAndPort } from '@/common/policy/hosts';
import { defineCheck } from '../checks/check';
import { normalizeHost } from './address';
import { type Connection, connectionOf } from './connection';
import { hostEntrySchema } from './list';
import { REASONS, type Reason, reasonsAgainst } from './reasons';

/** Behind the rules that Settings → Network compiles to. It is not offered in the rule editor. */
export const networkCheck = defineCheck({
  id: 'network',
  title: 'A connection that the network list does not simply allow',
  options: z.strictObject({ reason: z.enum(REASONS), hosts: z.array(hostEntrySchema).default([]) }),
  inspect({ call }, { reason, hosts }) {
    const connection = connectionOf(call);
    if (!connection || !reasonsAgainst(connection, hosts).includes(reason)) return [];
    const subject = hostAndPort({ ...connection, host: normalizeHost(connection.host) ?? quoted(connection.host) });
    return [{ subject, detail: describe(reason, subject, connection) }];
  },
});

function quoted(malformed: string): string {
  return JSON.stringify(malformed.slice(0, 100));
}

function describe(reason: Reason, subject: string, { host, address, leadsTo }: Connection): string {
  const where = address && address !== host ? `${subject} (${address})` : subject;
  switch (reason) {
    case 'forbidden':
      if (!normalizeHost(host)) return `${subject} is not a valid host name.`;
      return leadsTo === 'console' ? `${where} is the console.` : `${where} is a link-local or metadata address.`;
    case 'private':
      return leadsTo === 'machine' ? `${where} is this machine.` : `${where} is a private address.`;
    case 'denied':
      return `The network list denies ${where}.`;
    case 'listed':
      return `The network list asks about ${where}.`;
    case 'git-ssh':
      return `${subject} is the git host's SSH port, where no rule sees what is pushed.`;
    case 'telemetry':
      return `${subject} collects telemetry.`;
    default:
      return `${subject} is not on the network list.`;
  }
}
