'use client';

import { type LucideIcon, Monitor, Moon, Sun } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Segmented } from '@/components/ui/choice';
import { THEME_COOKIE, type Theme } from './theme';

const YEAR_SECONDS = 365 * 24 * 60 * 60;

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
  useEffect(() => setTheme((document.documentElement.dataset.theme as Theme | undefined) ?? 'system'), []);

  function choose(next: Theme): void {
    setTheme(next);
    document.documentElement.dataset.theme = next;
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing over plain HTTP
    document.cookie = `${THEME_COOKIE}=${next}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
  }

  return <Segmented label="Theme" options={OPTIONS} value={theme} onValueChange={choose} />;
}
