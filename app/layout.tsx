import '@fontsource-variable/inter/index.css';
import '@fontsource-variable/jetbrains-mono/index.css';
import './globals.css';
import type { Metadata, Viewport } from 'next';
import { cookies } from 'next/headers';
import type { ReactNode } from 'react';
import { THEME_COOKIE } from '@/components/shell/theme';
import { Toaster } from '@/components/ui/toast';

export const metadata: Metadata = { icons: '/icon.svg', robots: { index: false } };

export const viewport: Viewport = { viewportFit: 'cover', interactiveWidget: 'resizes-content' };

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  // The theme comes from a cookie so that the first paint is right without an inline script.
  const theme = (await cookies()).get(THEME_COOKIE)?.value;
  return (
    <html lang="en" data-theme={theme}>
      <body>
        {children}
        <Toaster />
      </body>
    </html>
  );
}
