import {
  Activity,
  BadgeCheck,
  Bot,
  Box,
  CircleUser,
  Coins,
  FolderGit2,
  Globe,
  Inbox,
  KeyRound,
  type LucideIcon,
  ScrollText,
  ShieldCheck,
  SquareTerminal,
  Users,
} from 'lucide-react';
import type { Permission } from '@/common/permissions';
import type { Part } from '@/server/console/policy/schemas';

export interface Destination {
  href: string;
  label: string;
  icon: LucideIcon;
  needs?: Permission;
  /** The part of the policy whose draft it edits. */
  edits?: Part;
}

/** These also sit in the phone's tab bar. */
export const DAILY: Destination[] = [
  { href: '/inbox', label: 'Inbox', icon: Inbox },
  { href: '/sessions', label: 'Sessions', icon: SquareTerminal },
  { href: '/projects', label: 'Projects', icon: FolderGit2 },
];

export const OVERSIGHT: Destination[] = [
  { href: '/rule-health', label: 'Rule health', icon: Activity, needs: 'insights.read' },
  { href: '/usage', label: 'Usage', icon: Coins },
  { href: '/audit', label: 'Audit', icon: ScrollText, needs: 'insights.read' },
];

export const SETTINGS: Destination[] = [
  { href: '/settings/guardrails', label: 'Guardrails', icon: ShieldCheck, edits: 'guardrails' },
  { href: '/settings/tool-approvals', label: 'Tool approvals', icon: BadgeCheck, edits: 'approvals' },
  { href: '/settings/network', label: 'Network', icon: Globe, edits: 'network' },
  { href: '/settings/people', label: 'People', icon: Users },
  { href: '/settings/sandbox', label: 'Sandbox', icon: Box },
  { href: '/settings/agents', label: 'Agents', icon: Bot },
  { href: '/settings/model-keys', label: 'Model keys', icon: KeyRound, needs: 'teamKeys.manage' },
  { href: '/settings/account', label: 'Account', icon: CircleUser },
];
