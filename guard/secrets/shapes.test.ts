import { afterAll, expect, test } from 'vitest';
import { cleanRepository } from '../checks/testing/repository';
import { MASK, maskShapes } from './shapes';

const repository = cleanRepository();
afterAll(repository.remove);
const nudges = (command: string) => repository.judge(command).hits.some(({ ruleId }) => ruleId === 'inline-secret');

// Tokens are put together here, so that no scanner takes this file for a leak.
const body = 'ZxQwErTyUiOpAsDfGhJkLmNbVcXzAqWsEd';

test.each([
  ...['hf_', 'ghp_', 'gsk_', 'sk-', 'xai-', 'dckr_pat_', 'whsec_', 'xoxp-'].map((prefix) => `login ${prefix}${body}`),
  ...['DB_PASS', 'SIGNING_KEY', 'GPG_PASSPHRASE', 'GITHUB_PAT', 'MYSQL_PWD'].map((name) => `${name}=${body} make`),
])('what is masked also raises the nudge: %s', (command) => {
  expect(maskShapes(command)).toBe(command.replace(/[\w-]*ZxQ\w+/, MASK));
  expect(nudges(command)).toBe(true);
});

test.each([
  'npm_config_ignore_scripts_always=true npm ci',
  'git switch sk-rename-the-billing-tables',
  'GOOGLE_APPLICATION_CREDENTIALS=keys/ci.json make',
  'MAX_TOKENS=100000000 SORT_KEY=created_at make',
])('%s raises none', (command) => {
  expect(nudges(command)).toBe(false);
});
