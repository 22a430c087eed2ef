import { expect, type Locator, type Page } from '@playwright/test';
import type { Client } from './client';

export function unsavedBar(page: Page): Locator {
  return page.getByRole('region', { name: 'Unsaved changes' });
}

export async function openReview(page: Page): Promise<Locator> {
  await unsavedBar(page).getByRole('button', { name: 'Save' }).click();
  return page.getByRole('dialog');
}

export async function confirmSave(page: Page): Promise<void> {
  await page.getByRole('button', { name: 'Save changes' }).click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await expect(unsavedBar(page)).toHaveCount(0);
}

/** Saves these fields through the API, over whatever is there. */
export async function save(
  owner: Client,
  route: 'guardrails' | 'tool-approvals' | 'network',
  fields: object,
): Promise<any> {
  return owner.put(`/api/${route}`, { ...(await owner.get(`/api/${route}`)), ...fields });
}
