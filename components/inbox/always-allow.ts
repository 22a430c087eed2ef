import { useRouter } from 'next/navigation';
import { recordedConnection, withAllowed } from '@/common/policy/hosts';
import { NETWORK_RULE_PREFIX } from '@/common/policy/names';
import { useDraft } from '@/components/policy/draft/use-draft';
import { NETWORK } from '@/components/policy/network/draft';
import { offer } from '@/components/ui/toast';
import type { InboxItemOf } from '@/server/console/inbox/schemas';

/** Puts a request's host in the Network draft, for its project. Undefined where that cannot be done. */
export function useAlwaysAllow({ call, hits, projectId }: InboxItemOf<'approval'>): (() => void) | undefined {
  const draft = useDraft(NETWORK);
  const router = useRouter();
  const connection = recordedConnection(call);
  // The list would not silence a rule of the team's own.
  const isAboutTheList = hits.every(({ ruleId }) => ruleId.startsWith(NETWORK_RULE_PREFIX));
  if (!connection || !projectId || !isAboutTheList || !draft.canEdit || !draft.content) return undefined;
  const { host, port, address = host } = connection;
  const isPrivate = hits.some(({ ruleId }) => ruleId === `${NETWORK_RULE_PREFIX}private`);
  return () => {
    draft.edit((now) => withAllowed(now, { host, port, privateAddress: isPrivate ? address : undefined }, projectId));
    offer(`${host} is in the Network draft, not yet saved.`, 'Review', () => router.push('/settings/network'));
  };
}
