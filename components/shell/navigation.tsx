'use client';

import { Menu } from 'lucide-react';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import { type ComponentProps, type ReactNode, use, useEffect, useState } from 'react';
import { useCan } from '@/components/api/me';
import { useStoredDraft } from '@/components/policy/draft/stored';
import { Badge } from '@/components/ui/badge';
import { Dialog } from '@/components/ui/dialog';
import { InboxCountContext } from '@/components/ui/title';
import type { Part } from '@/server/console/policy/schemas';
import { DAILY, type Destination, OVERSIGHT, SETTINGS } from './destinations';
import { Logo } from './logo';
import { SignedInAs } from './signed-in-as';
import { ThemeToggle } from './theme-toggle';

const LIST_LINK =
  'flex h-11 items-center gap-2.5 rounded-md px-2 font-medium text-muted -outline-offset-2 hover:bg-subtle hover:text-fg aria-[current]:bg-subtle aria-[current]:text-fg md:h-8 [&>span]:ml-auto';
const TAB =
  'relative flex flex-1 flex-col items-center justify-center gap-0.5 font-medium text-[0.6875rem] text-muted -outline-offset-2 aria-[current]:text-accent [&>span]:absolute [&>span]:top-1 [&>span]:left-1/2 [&>span]:ml-1 [&>svg]:size-5';

/** Fetching every other page's code at once would hold up the page that was asked for. */
const PREFETCH_AFTER_MS = 1500;

function NavLink({ href, label, icon: Icon, needs, edits, ...props }: Destination & ComponentProps<'a'>): ReactNode {
  const current = usePathname().startsWith(href);
  const count = use(InboxCountContext);
  const can = useCan();
  const [prefetch, setPrefetch] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setPrefetch(true), PREFETCH_AFTER_MS);
    return () => clearTimeout(timer);
  }, []);
  if (needs && !can(needs)) return null;
  return (
    <Link href={href} prefetch={prefetch && 'auto'} aria-current={current ? 'page' : undefined} {...props}>
      <Icon />
      {label}
      {href === '/inbox' && count > 0 && (
        <span className="min-w-4.5 rounded-full bg-guard-solid px-1 text-center font-semibold text-[0.6875rem] text-on-guard tabular-nums leading-4.5">
          {count > 99 ? '99+' : count}
        </span>
      )}
      {edits && <UnsavedMark part={edits} />}
    </Link>
  );
}

/** A draft can be started from other pages, and must not be forgotten there. */
function UnsavedMark({ part, dot }: { part: Part; dot?: boolean }): ReactNode {
  if (!useStoredDraft(part).unsaved) return null;
  return dot ? (
    <span aria-hidden className="mt-1 size-2 translate-x-1.5 rounded-full bg-accent-solid" />
  ) : (
    <Badge tone="accent">Unsaved</Badge>
  );
}

function Links({ top, onNavigate }: { top: Destination[]; onNavigate?: () => void }): ReactNode {
  const links = (destinations: Destination[]): ReactNode =>
    destinations.map((each) => <NavLink key={each.href} {...each} className={LIST_LINK} onClick={onNavigate} />);
  return (
    <div className="flex flex-1 flex-col gap-px">
      {links(top)}
      <p className="px-2 pb-1 font-medium text-muted text-xs not-first:pt-5">Settings</p>
      {links(SETTINGS)}
    </div>
  );
}

export function Sidebar(): ReactNode {
  return (
    <nav
      aria-label="Main"
      className="sticky top-0 flex h-dvh w-56 shrink-0 flex-col gap-4 overflow-y-auto border-r p-3 max-md:hidden"
    >
      <div className="px-1 pt-1.5">
        <Logo />
      </div>
      <Links top={[...DAILY, ...OVERSIGHT]} />
      <ThemeToggle />
      <SignedInAs />
    </nav>
  );
}

/** The phone's navigation, within reach of a thumb. */
export function TabBar(): ReactNode {
  const [open, setOpen] = useState(false);
  const pathname = usePathname();
  const underMore = !DAILY.some(({ href }) => pathname.startsWith(href));
  return (
    <nav
      aria-label="Main"
      className="fixed inset-x-0 bottom-0 z-30 flex h-(--tab-bar) border-t bg-surface pb-[env(safe-area-inset-bottom)] md:hidden"
    >
      {DAILY.map((each) => (
        <NavLink key={each.href} {...each} className={TAB} />
      ))}
      <button
        type="button"
        aria-haspopup="dialog"
        aria-current={underMore || undefined}
        className={TAB}
        onClick={() => setOpen(true)}
      >
        <Menu />
        More
        {SETTINGS.map(({ edits }) => edits && <UnsavedMark key={edits} part={edits} dot />)}
      </button>
      <Dialog open={open} onClose={() => setOpen(false)} title={<Logo />}>
        <Links top={OVERSIGHT} onNavigate={() => setOpen(false)} />
        <ThemeToggle />
        <SignedInAs />
      </Dialog>
    </nav>
  );
}
