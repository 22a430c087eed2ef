import type { ReactNode } from 'react';
import type { RecordedHit } from '@/server/console/inbox/schemas';
import { Untrusted } from '../ui';

/** A rule that fired: what it saw, what it says, and why it exists. */
export function RuleHit({ hit: { ruleId, title, message, why, details } }: { hit: RecordedHit }): ReactNode {
  return (
    <div className="wrap-anywhere space-y-0.5 border-l-2 pl-3">
      <p>
        {title && <span className="mr-2 font-medium">{title}</span>}
        <span className="font-mono text-muted text-xs">{ruleId}</span>
      </p>
      {details.map((detail) => (
        <p key={detail}>
          <Untrusted>{detail}</Untrusted>
        </p>
      ))}
      <p className="text-muted">{message}</p>
      {why && <p className="text-muted">Why: {why}</p>}
    </div>
  );
}
