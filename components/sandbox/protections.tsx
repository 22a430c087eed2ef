import { Check, Minus } from 'lucide-react';
import type { ReactNode } from 'react';

interface Protection {
  topic: string;
  applies: boolean;
  text: string;
}

const SANDBOX: Protection[] = [
  {
    topic: 'Files',
    applies: true,
    text: 'A session can change only its own checkout, its own home and its own /tmp. It cannot see other sessions’ files or any checkpoints.',
  },
  {
    topic: 'Home',
    applies: true,
    text: 'It starts with its person’s tools and dotfiles. What it changes there stays in the session. Only the CLIs’ logins are shared.',
  },
  { topic: 'Processes', applies: true, text: 'It can see and stop only its own.' },
  {
    topic: 'Network',
    applies: true,
    text: 'It has its own ports, and reaches other hosts only as Settings → Network allows.',
  },
];

const PERSONS_FILES: Protection = {
  topic: 'Files',
  applies: false,
  text: 'A session can change the files of its person’s other sessions. Other people’s files are out of its reach.',
};
const OPEN_NETWORK: Protection = {
  topic: 'Network',
  applies: false,
  text: 'Its connections are not filtered. It can reach this machine, the local network and the internet.',
};

export const PROTECTIONS = {
  sandbox: SANDBOX,
  account: [
    PERSONS_FILES,
    {
      topic: 'Home',
      applies: true,
      text: 'It has a home folder of its own, which starts as a copy of its person’s. The CLIs’ logins are shared.',
    },
    { topic: 'Processes', applies: false, text: 'It can see every process on this machine, and stop its person’s.' },
    OPEN_NETWORK,
  ],
  earlierVersion: [
    PERSONS_FILES,
    { topic: 'Home', applies: false, text: 'It shares its person’s home with their other sessions.' },
    OPEN_NETWORK,
  ],
} satisfies Record<string, Protection[]>;

export function ProtectionList({ protections }: { protections: Protection[] }): ReactNode {
  return (
    <ul className="space-y-2.5">
      {protections.map(({ topic, applies, text }) => {
        const Icon = applies ? Check : Minus;
        return (
          <li key={topic} className="flex gap-2.5">
            <Icon aria-hidden className={`mt-0.5 size-4 shrink-0 ${applies ? 'text-success' : 'text-danger'}`} />
            <p>
              <span className="font-medium">{topic}.</span> <span className="text-muted">{text}</span>
            </p>
          </li>
        );
      })}
    </ul>
  );
}
