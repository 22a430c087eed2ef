'use client';

import { Maximize } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useMe } from '@/components/api/me';
import { Button } from '@/components/ui/button';
import type { SessionView } from '@/server/console/sessions/schemas';
import type { Connection, Phase } from './connection';

/** What a phone's keyboard lacks. */
const KEYS: [label: string, name: string, sequence: string][] = [
  ['Esc', 'Escape', '\x1b'],
  ['Tab', 'Tab', '\t'],
  ['^C', 'Control C', '\x03'],
  ['←', 'Left', '\x1b[D'],
  ['↓', 'Down', '\x1b[B'],
  ['↑', 'Up', '\x1b[A'],
  ['→', 'Right', '\x1b[C'],
  ['↵', 'Enter', '\r'],
];
const NOTES: Record<Phase | 'unavailable', string> = {
  connecting: 'Connecting…',
  live: 'Shift+Esc takes the keyboard out of the terminal.',
  reconnecting: 'Reconnecting…',
  unavailable: 'The terminal could not be loaded. Reload the page.',
  ended: 'The last screen before the session ended.',
};

export function Terminal({ session }: { session: SessionView }): ReactNode {
  const { data: me } = useMe();
  const path = `/sessions/${session.id}/terminal`;
  // Each run of a session has a terminal of its own.
  return me && <Viewer key={session.startedAt} path={path} mine={me.id === session.personId} />;
}

interface ViewerProps {
  /** Of its socket. */
  path: string;
  mine: boolean;
  notes?: Partial<typeof NOTES>;
  whenEnded?: ReactNode;
}

export function Viewer({ path, mine, notes, whenEnded }: ViewerProps): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const connection = useRef<Connection>(null);
  const [phase, onPhase] = useState<keyof typeof NOTES>('connecting');
  const [fits, onFit] = useState(true);

  useEffect(() => {
    const host = element.current as HTMLElement;
    let gone = false;
    // The terminal measures its font once.
    const font = document.fonts.load(`1em ${getComputedStyle(host).fontFamily}`).catch(() => {});
    Promise.all([import('./connection'), font]).then(
      ([{ Connection }]) => {
        if (!gone) connection.current = new Connection(host, { path, leads: mine, onPhase, onFit });
      },
      () => onPhase('unavailable'),
    );
    return () => {
      gone = true;
      connection.current?.close();
    };
  }, [path, mine]);

  return (
    <div
      data-testid="terminal"
      data-phase={phase}
      aria-busy={phase === 'connecting'}
      className="flex flex-1 flex-col gap-2"
    >
      <div className="relative isolate min-h-80 flex-1 rounded-lg border bg-terminal scheme-dark">
        <div
          ref={element}
          className="absolute inset-2 overflow-auto bg-terminal font-mono *:min-w-fit [&_.xterm-viewport]:bg-terminal!"
        />
      </div>
      {phase === 'live' && (
        <div className="flex gap-1 md:pointer-fine:hidden">
          {KEYS.map(([label, name, sequence]) => (
            <Button
              key={name}
              aria-label={name}
              // Keeps the phone's keyboard up.
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => connection.current?.press(sequence)}
              className="min-w-0 flex-1 px-0!"
            >
              {label}
            </Button>
          ))}
        </div>
      )}
      <div className="flex h-6 items-center justify-between gap-3 text-muted text-xs">
        <p role="status" className={phase === 'live' && mine ? 'truncate max-md:invisible' : 'truncate'}>
          {phase === 'live' && !mine ? 'Your typing here is audited.' : (notes?.[phase] ?? NOTES[phase])}
        </p>
        {phase === 'ended' && whenEnded}
        {phase === 'live' && !fits && (
          <Button size="sm" variant="ghost" icon={Maximize} onClick={() => connection.current?.lead()}>
            Fit to this window
          </Button>
        )}
      </div>
    </div>
  );
}
