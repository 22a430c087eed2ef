import { Check, CircleSlash, Clock, Hand, type LucideIcon, ShieldCheck, SquareTerminal, X } from 'lucide-react';
import type { Tone } from '@/components/ui/tone';
import type { InboxStatus } from '@/server/console/inbox/schemas';

export const OUTCOMES: Record<InboxStatus, { label: string; icon: LucideIcon; tone: Tone }> = {
  open: { label: 'Waiting', icon: Hand, tone: 'guard' },
  approved: { label: 'Approved', icon: Check, tone: 'success' },
  rejected: { label: 'Rejected', icon: X, tone: 'danger' },
  expired: { label: 'Expired', icon: Clock, tone: 'neutral' },
  refused: { label: 'Refused, unattended', icon: Clock, tone: 'neutral' },
  withdrawn: { label: 'Withdrawn', icon: CircleSlash, tone: 'neutral' },
  answered_in_terminal: { label: 'Answered in terminal', icon: SquareTerminal, tone: 'neutral' },
  acknowledged: { label: 'Acknowledged', icon: Check, tone: 'neutral' },
  allowed: { label: 'Allowed', icon: ShieldCheck, tone: 'success' },
};
