'use client';

import { type LucideIcon, Monitor, Moon, Sun } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Segmented } from '@/components/ui/choice';

type Theme = 'system' | 'light' | 'dark';

const THEMES: [Theme, LucideIcon][] = [
  ['system', Monitor],
  ['light', Sun],
  ['dark', Moon],
];

const OPTIONS = THEMES.map(([value, Icon]) => ({
  value,
  label: <Icon role="img" aria-label={`Use ${value} theme`} />,
}));

export function ThemeToggle(): ReactNode {
  const [theme, setTheme] = useState<Theme>();
  useEffect(() => setTheme(document.documentElement.dataset.theme as Theme), []);

  function choose(next: Theme): void {
    setTheme(next);
    document.documentElement.dataset.theme = next;
    localStorage.setItem('theme', next);
  }

  return <Segmented label="Theme" options={OPTIONS} value={theme} onValueChange={choose} />;
}
