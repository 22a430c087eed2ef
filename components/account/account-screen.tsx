import type { ReactNode } from 'react';
import { Page } from '@/components/ui/page';
import { AccountKeys } from './account-keys';
import { HomeSection } from './home-section';
import { PasswordSection } from './password-section';
import { ProfileSection } from './profile-section';
import { TokensSection } from './tokens-section';

export function AccountScreen(): ReactNode {
  return (
    <Page title="Account" description="These settings are yours alone." width="narrow">
      <AccountKeys />
      <HomeSection />
      <ProfileSection />
      <PasswordSection />
      <TokensSection />
    </Page>
  );
}
