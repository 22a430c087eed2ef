import type { ReactNode } from 'react';
import { Code, Untrusted } from '@/components/ui/code';
import type { RecordedHit } from '@/server/console/inbox/schemas';

/** A rule that fired: what it saw, what it says, and why it exists. */
export function RuleHit({ hit: { ruleId, title, message, why, details } }: { hit: RecordedHit }): ReactNode {
  return (
    <div className="wrap-anywhere space-y-0.5 border-l-2 pl-3">
      <p className="flex flex-wrap items-baseline gap-x-2">
        {title && <span className="font-medium">{title}</span>}
        <span className="font-mono text-muted text-xs">{ruleId}</span>
      </p>
      {details.map((detail) => (
        <p key={detail}>
          <Untrusted>{detail}</Untrusted>
        </p>
      ))}
      <p className="text-muted">{withCode(message)}</p>
      {why && why !== message && <p className="text-muted">Why: {withCode(why)}</p>}
    </div>
  );
}

/** Rules quote commands in backticks. */
function withCode(text: string): ReactNode {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <Code key={index}>{part}</Code> : part));
}
