import { webAddressOf } from '../../protocol/web-address';

/** The host's page for opening a pull request. GitHub's form is also that of Gitea and Forgejo. */
export function pullRequestUrl(repository: string, base: string, branch: string): string {
  const { origin, hostname, pathname } = webAddressOf(repository);
  const home = `${origin}${pathname.replace(/(\.git)?\/?$/, '')}`;
  const page = (path: string, query: Record<string, string>): string => `${home}/${path}?${new URLSearchParams(query)}`;
  if (hostname.includes('gitlab'))
    return page('-/merge_requests/new', {
      'merge_request[source_branch]': branch,
      'merge_request[target_branch]': base,
    });
  if (hostname === 'bitbucket.org') return page('pull-requests/new', { source: branch, dest: base });
  if (hostname === 'dev.azure.com') return page('pullrequestcreate', { sourceRef: branch, targetRef: base });
  const inPath = (name: string): string => name.split('/').map(encodeURIComponent).join('/');
  return page(`compare/${inPath(base)}...${inPath(branch)}`, { expand: '1' });
}
