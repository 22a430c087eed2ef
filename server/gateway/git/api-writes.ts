// What a request to GitHub's REST or GraphQL API would change.
import { parse } from 'graphql/language/parser';
import { join } from 'shlex';
import { attempt } from '@/guard/errors';
import type { ApiWrite } from '@/guard/git-host/calls';

type Effect = ApiWrite['effect'];

/** The first that matches counts. Each is matched against the method and the path below `/repos/OWNER/NAME`. */
const REST: [RegExp, Effect, command?: string][] = [
  [/^POST \/pulls$/, 'routine', 'gh pr create'],
  [/^POST \/issues$/, 'routine', 'gh issue create'],
  [/^PATCH \/(pulls|issues)(\/comments)?\/\d+$/, 'routine'],
  [/^POST \/(pulls|issues)(\/comments)?\/\d+\/(comments(\/\d+\/replies)?|reactions|reviews)$/, 'routine'],
  [/^(POST|DELETE) \/(pulls|issues)\/\d+\/(requested_reviewers|assignees|labels(\/[^/]+)?)$/, 'routine'],
  [/^POST \/releases\/generate-notes$/, 'routine'],
  [/^PUT \/pulls\/\d+\/merge$|^POST \/merges$/, 'merge', 'gh pr merge'],
  [/^DELETE /, 'delete'],
  [/^POST \/releases$/, 'release', 'gh release create'],
  [/^\w+ \/releases\//, 'release'],
  [/^PATCH $/, 'settings', 'gh repo edit'],
  [
    /^\w+ \/(transfer|topics|collaborators|hooks|keys|rulesets|branches\/.*\/protection|actions\/secrets)\b/,
    'settings',
  ],
];

/** The same, against a mutation's name. */
const MUTATIONS: typeof REST = [
  [/^createPullRequest$/, 'routine', 'gh pr create'],
  [/^createIssue$/, 'routine', 'gh issue create'],
  [/^(update|close|reopen)(PullRequest|Issue)$/, 'routine'],
  [/^(markPullRequestReadyForReview|convertPullRequestToDraft|requestReviews(ByLogin)?)$/, 'routine'],
  [/^(addComment|updateIssueComment|(add|remove)Reaction|(un)?resolveReviewThread)$/, 'routine'],
  [/^(add|update|submit)PullRequestReview(Comment|Thread|ThreadReply)?$/, 'routine'],
  [/^(add|remove|replace)(Labels|Assignees|Actors)(To|From|For)(Labelable|Assignable)$/, 'routine'],
  [/^(mergePullRequest|enablePullRequestAutoMerge|enqueuePullRequest|mergeBranch)$/, 'merge', 'gh pr merge'],
  [/^delete/, 'delete'],
  [/^(update|archive|unarchive)Repository$|BranchProtectionRule$|RepositoryRuleset$/, 'settings', 'gh repo edit'],
];

const MAX_MUTATIONS = 100;

/** An approving review can set off a merge. Any escape in the body might spell that word. */
const APPROVES = /\bAPPROVE\b|\\u00[45]/;

export interface ApiRequest {
  method: string;
  url: URL;
  /** Absent if it is too long to read. */
  body?: string;
}

/** Nothing, for a request that only reads. */
export function writesIn(request: ApiRequest): ApiWrite[] {
  const { method, url, body } = request;
  const path = apiPathOf(url);
  if (method === 'GET' || method === 'HEAD' || (method === 'POST' && path === '/markdown')) return [];
  const mutations = method === 'POST' && path === '/graphql' ? attempt(() => mutationsIn(body ?? '')) : undefined;
  if (mutations)
    return mutations.map((name) => describe(MUTATIONS, name, name, ['graphql', '-f', `query=${name}`], body));
  const inRepository = /^\/(?:repos\/[^/]+\/[^/]+|repositories\/\d+)(.*)/.exec(path)?.[1] ?? '/…';
  const forces = attempt(() => JSON.parse(body ?? '').force) ? ['-F', 'force=true'] : [];
  const words = ['-X', method, attempt(() => decodeURIComponent(path.slice(1))) ?? path.slice(1), ...forces];
  return [describe(REST, `${method} ${inRepository}`, `${method} ${path}${url.search}`, words, body)];
}

/** GitHub Enterprise Server has its API below `/api`. */
export function apiPathOf({ pathname }: URL): string {
  return pathname.replace(/^\/api(\/v3|\/uploads)?(?=\/)/, '');
}

function describe(table: typeof REST, name: string, request: string, words: string[], body?: string): ApiWrite {
  const [, effect = 'unknown', command = join(['gh', 'api', ...words])] = table.find(([sign]) => sign.test(name)) ?? [];
  const isDoubtful = effect === 'routine' && (body === undefined || (/review/i.test(name) && APPROVES.test(body)));
  return { command, effect: isDoubtful ? 'unknown' : effect, request, ...(body && { body }) };
}

/** Throws unless it can name every mutation of the document, whichever operation the server would run. */
function mutationsIn(body: string): string[] {
  const names = parse(JSON.parse(body).query, { noLocation: true, maxTokens: 100_000 })
    .definitions.flatMap((definition) =>
      definition.kind === 'OperationDefinition' && definition.operation !== 'query'
        ? definition.selectionSet.selections
        : [],
    )
    .map((selection) => {
      if (selection.kind !== 'Field') throw new Error('A fragment hides the mutation.');
      return selection.name.value;
    });
  if (names.length > MAX_MUTATIONS) throw new Error('There are too many to judge one by one.');
  return [...new Set(names)];
}
