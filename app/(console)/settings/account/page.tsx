import type { ReactNode } from 'react';
import { AccountKeys } from '@/components/account/account-keys';
import { PasswordSection } from '@/components/account/password-section';
import { ProfileSection } from '@/components/account/profile-section';
import { TokensSection } from '@/components/account/tokens-section';
import { Page } from '@/components/ui/page';

export default function AccountPage(): ReactNode {
  return (
    <Page title="Account" description="These settings are yours alone." width="narrow">
      <AccountKeys />
      <ProfileSection />
      <PasswordSection />
      <TokensSection />
    </Page>
  );
}
