import { type ApiWrite, apiWriteOf } from '../git-host/calls';
import type { Finding } from '../types';
import { defineCheck, NO_OPTIONS } from './check';

/** A merge is left to `push-protected`. */
const EFFECTS: Partial<Record<ApiWrite['effect'], string>> = {
  delete: 'It deletes something on the git host',
  release: 'It makes or changes a release',
  settings: "It changes a repository's visibility or settings",
  unknown: 'It changes something on the git host',
};

export const gitHostWrite = defineCheck({
  id: 'git-host-write',
  title: "Changes more than pull requests, issues and comments through the git host's API",
  options: NO_OPTIONS,
  inspect({ call }): Finding[] {
    const write = apiWriteOf(call);
    const effect = write && EFFECTS[write.effect];
    return effect ? [{ subject: write.command, detail: `${effect}: ${write.request}.` }] : [];
  },
});
