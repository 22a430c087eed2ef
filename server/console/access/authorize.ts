import { Refusal } from '../../errors';
import { type Actor, can, type Permission, type Subject } from './permissions';

export function authorize(actor: Actor, permission: Permission, subject?: Subject): void {
  if (can(actor, permission, subject)) return;
  const browserWouldDo = can({ ...actor, via: 'browser' }, permission, subject);
  throw new Refusal(
    'forbidden',
    browserWouldDo ? 'A token can only read, launch and stop. Sign in to do this.' : 'Only an owner can do this.',
  );
}
