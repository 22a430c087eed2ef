import { expect, test } from 'vitest';
import { serveGitHubApi } from '../../workspace/testing/git-host';
import { GIT_TOKEN } from '../../workspace/testing/git-server';
import { BRANCH, guardedCheckout, STORED_KEY } from './testing/guarded-checkout';

async function withGh() {
  const checkout = await guardedCheckout();
  return { ...checkout, writes: serveGitHubApi(checkout.server) };
}

test('gh knows the repository, and reads, pull requests and comments pass', async () => {
  const { sh, cards, writes } = await withGh();
  expect(await sh('gh pr view 7 --json title --jq .title')).toBe('Fix the menu');
  expect(JSON.parse(await sh("gh api 'repos/{owner}/{repo}'"))).toEqual({
    full_name: 'acme/shop',
    sent: 'token REDACTED',
  });
  await sh(`git commit -q --allow-empty -m Work; git push -q
    gh pr create --title Work --body 'A mutation { mergePullRequest }'; gh pr comment 7 --body Done
    gh api repos/acme/shop/issues/7/comments -f body=Again; gh api -X DELETE repos/acme/shop/git/refs/heads/${BRANCH}`);
  expect(writes).toEqual([
    'createPullRequest',
    'addComment',
    'POST /repos/acme/shop/issues/7/comments',
    `DELETE /repos/acme/shop/git/refs/heads/${BRANCH}`,
  ]);
  expect(cards).toEqual([]);
  expect(await sh('env; cat ~/gh/*')).not.toContain(GIT_TOKEN);
});

test('merging, deleting, releasing, settings and unknown writes ask, once each', async () => {
  const { sh, cards, writes, approveAll } = await withGh();
  const commands = {
    'gh pr merge 7 --squash': 'push-protected',
    'gh api -X PUT repos/acme/shop/pulls/7/merge': 'push-protected',
    'gh repo delete acme/shop --yes': 'destroy-infrastructure',
    'gh api -X DELETE repos/acme/shop/git/refs/heads/mia/menu': 'git-host-write',
    'gh release create v1 a.txt --notes First': 'git-host-write',
    'gh repo edit --visibility public': 'git-host-write',
    'gh pr review 7 --approve': 'git-host-write',
    'gh api user/keys -f key=x': 'git-host-write',
    "gh api graphql -f query='mutation { harmless: transferIssue(input: {}) { a } }'": 'git-host-write',
  };
  for (const command of Object.keys(commands)) await expect(sh(command), command).rejects.toThrow('Mia rejected it.');
  expect(writes).toEqual([]);
  expect(cards.splice(0).map(({ asks }) => asks[0]?.ruleId)).toEqual(Object.values(commands));

  approveAll();
  await sh('gh release create v1 a.txt --notes First');
  expect(writes).toEqual([
    'POST /repos/acme/shop/releases',
    'POST /repos/acme/shop/releases/9/assets',
    'PATCH /repos/acme/shop/releases/9',
  ]);
  expect(cards).toHaveLength(1);
});

test('an approved release is not asked about again', async () => {
  const { sh, cards, writes, approveCommand } = await withGh();
  approveCommand('gh release create v1 --notes First');
  await sh('gh release create v1 --notes First');
  expect([writes, cards]).toEqual([['POST /repos/acme/shop/releases'], []]);
});

test('an approved merge is not asked about again, and some writes are refused outright', async () => {
  const { sh, cards, writes, approveCommand, dialled } = await withGh();
  approveCommand('gh pr merge 7 --squash');
  await sh('gh pr merge 7 --squash');
  await expect(sh('gh api -X DELETE repos/acme/shop/git/refs/heads/main')).rejects.toThrow('force-push-protected');
  await expect(sh('gh api -X PATCH repos/acme/shop/git/refs/heads/main -F force=true')).rejects.toThrow('blocked');
  await expect(sh(`gh pr comment 7 --body ${STORED_KEY}`)).rejects.toThrow('its text holds the variable API_KEY');
  expect([writes, cards]).toEqual([['mergePullRequest'], []]);
  await expect(sh('gh api --hostname other.test user')).rejects.toThrow('other.test cannot be reached');
  expect(dialled).toContain('other.test');
});
