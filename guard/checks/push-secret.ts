import { apiWriteOf, pushedRefOf } from '../git-host/calls';
import type { Finding } from '../types';
import { defineCheck, NO_OPTIONS } from './check';

export const pushSecret = defineCheck({
  id: 'push-secret',
  title: 'Sends a stored secret or a secret file to the git host',
  options: NO_OPTIONS,
  inspect({ call }): Finding[] {
    const sent = pushedRefOf(call) ?? apiWriteOf(call);
    return sent?.leak ? [{ subject: sent.command, detail: `It is not sent, because ${sent.leak}.` }] : [];
  },
});
