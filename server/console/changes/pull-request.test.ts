import { expect, test } from 'vitest';
import { pullRequestUrl } from './pull-request';

test.each([
  ['git@github.com:acme/shop.git', 'https://github.com/acme/shop/compare/fix%231...agent/x?expand=1'],
  ['ssh://git@code.acme.com:2222/acme/shop', 'https://code.acme.com/acme/shop/compare/fix%231...agent/x?expand=1'],
  [
    'https://mia@bitbucket.org/acme/shop.git/',
    'https://bitbucket.org/acme/shop/pull-requests/new?source=agent%2Fx&dest=fix%231',
  ],
  [
    'https://gitlab.com/a/b/shop.git',
    'https://gitlab.com/a/b/shop/-/merge_requests/new?merge_request%5Bsource_branch%5D=agent%2Fx&merge_request%5Btarget_branch%5D=fix%231',
  ],
])('%s', (repository, url) => {
  expect(pullRequestUrl(repository, 'fix#1', 'agent/x')).toBe(url);
});
