import {
  Activity,
  BadgeCheck,
  Bot,
  CircleUser,
  FolderGit2,
  Inbox,
  type LucideIcon,
  ScrollText,
  ShieldCheck,
  SquareTerminal,
  Users,
} from 'lucide-react';
import type { Permission } from '@/server/console/access/permissions';

export interface Destination {
  href: string;
  label: string;
  icon: LucideIcon;
  needs?: Permission;
}

/** These also sit in the phone's tab bar. */
export const DAILY: Destination[] = [
  { href: '/inbox', label: 'Inbox', icon: Inbox },
  { href: '/sessions', label: 'Sessions', icon: SquareTerminal },
  { href: '/projects', label: 'Projects', icon: FolderGit2 },
];

export const OVERSIGHT: Destination[] = [
  { href: '/rule-health', label: 'Rule health', icon: Activity, needs: 'insights.read' },
  { href: '/audit', label: 'Audit', icon: ScrollText, needs: 'insights.read' },
];

export const SETTINGS: Destination[] = [
  { href: '/settings/guardrails', label: 'Guardrails', icon: ShieldCheck },
  { href: '/settings/tool-approvals', label: 'Tool approvals', icon: BadgeCheck },
  { href: '/settings/people', label: 'People', icon: Users },
  { href: '/settings/agents', label: 'Agents', icon: Bot },
  { href: '/settings/account', label: 'Account', icon: CircleUser },
];
