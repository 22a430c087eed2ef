'use client';

import { type ReactNode, useState } from 'react';
import { describeLimits } from '@/common/session-limits';
import { Dialog } from '@/components/ui/dialog';
import type { SessionView } from '@/server/console/sessions/schemas';
import { PROTECTIONS, ProtectionList } from './protections';

const WORDS = {
  sandbox: { label: 'runs in a sandbox', description: 'This is so whatever the agent runs.' },
  account: {
    label: 'runs on its account alone',
    description: 'This machine could not give it a sandbox, so its person’s Linux account is the only boundary.',
  },
  earlierVersion: {
    label: 'started by an earlier version',
    description: 'It was started before sessions had sandboxes. Its next restart changes that.',
  },
};

/** What protects the machine and other sessions from this one, in a few words that open the details. */
export function SessionSandbox({ session: { namespaces, limits } }: { session: SessionView }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  // Limits came in the same version as the sandbox.
  const kind = limits ? (namespaces ? 'sandbox' : 'account') : 'earlierVersion';
  const limited = limits ? [{ topic: 'Limits', applies: true, text: `It can use ${describeLimits(limits)}.` }] : [];
  return (
    <span>
      <button type="button" className="link" onClick={() => setOpen(true)}>
        {WORDS[kind].label}
      </button>
      {isOpen && (
        <Dialog
          title="What this session can reach"
          description={WORDS[kind].description}
          onClose={() => setOpen(false)}
        >
          <ProtectionList protections={[...PROTECTIONS[kind], ...limited]} />
        </Dialog>
      )}
    </span>
  );
}
