import { randomBytes, timingSafeEqual } from 'node:crypto';

/**
 * What a session holds in place of a key. Only the keeper that made it knows it, so it ends with the session.
 * Claude Code remembers an approved key by its last twenty characters, so those are the same in all of them.
 */
export function newStandIn(prefix = ''): string {
  return `${prefix}${randomBytes(24).toString('hex')}-agent-guard-stand-in`;
}

/** Without namespaces anyone on the machine can reach the gateway, so the comparison takes constant time. */
export function isStandIn(offered: string, standIn: string): boolean {
  const [a, b] = [Buffer.from(offered), Buffer.from(standIn)];
  return a.length === b.length && timingSafeEqual(a, b);
}
