import * as z from 'zod';
import type { HostToAllow } from '@/common/policy/hosts';
import type { Reason } from '@/guard/network/reasons';
import type { HostCounts } from '../../protocol/network';

export type Traffic = Pick<HostCounts, 'connections' | 'refused' | 'bytesSent' | 'bytesReceived'>;

export interface HostView extends Traffic {
  host: string;
  port: number;
  address: string | null;
  lastAt: string;
}

/** `network` is a draft, in place of what is saved. */
export const seenSchema = z.object({ network: z.unknown().optional() });

/** A host in the team's latest sessions. */
export interface SeenHost extends HostToAllow, Traffic {
  sessions: number;
  lastAt: string;
  /** What the list has against it, in any of those sessions. Absent if it is allowed in all. */
  reason?: Reason;
}
