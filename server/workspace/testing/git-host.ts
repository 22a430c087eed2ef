// What a git host has besides git, for `startGitServer`.
import { buffer, text } from 'node:stream/consumers';
import type { GitServer } from './git-server';

/** Git LFS. Like some real hosts, it repeats the request's credentials for the client to use. Returns the stored files. */
export function serveLfs({ handlers, origin }: GitServer) {
  const files = new Map<string, Buffer>();
  handlers.push(async (request, response) => {
    const id = /^\/lfs\/(\w+)$/.exec(request.url!)?.[1];
    if (id && request.method === 'PUT') files.set(id, await buffer(request));
    if (id) return Boolean(response.end(request.method === 'GET' ? files.get(id) : ''));
    if (!request.url!.endsWith('/info/lfs/objects/batch')) return false;
    const { operation, objects } = JSON.parse(await text(request));
    const header = { Authorization: request.headers.authorization };
    const answers = objects.map((object: { oid: string }) => ({
      ...object,
      actions: { [operation]: { href: `${origin}/lfs/${object.oid}`, header } },
    }));
    response.writeHead(200, { 'content-type': 'application/vnd.git-lfs+json' });
    return Boolean(response.end(JSON.stringify({ objects: answers })));
  });
  return files;
}

/** As much of GitHub Enterprise Server's API as gh needs for acme/shop. Returns the writes that it has been sent. */
export function serveGitHubApi({ handlers, origin }: GitServer) {
  const writes: string[] = [];
  const owner = { login: 'acme' };
  const pullRequest = {
    ...{ id: 'PR_7', number: 7, title: 'Fix the menu', state: 'OPEN', url: `${origin}/acme/shop/pull/7` },
    ...{ baseRefName: 'main', headRefName: 'fix', mergeStateStatus: 'CLEAN', headRepositoryOwner: owner },
  };
  const repository = { id: 'R_1', name: 'shop', owner, viewerPermission: 'WRITE', defaultBranchRef: { name: 'main' } };
  const release = { id: 9, url: `${origin}/api/v3/repos/acme/shop/releases/9`, html_url: `${origin}/releases/9` };

  function answerQuery(query: string) {
    const mutation = /^\s*mutation[^{]*\{\s*(\w+)/.exec(query)?.[1];
    if (mutation) {
      writes.push(mutation);
      return mutation === 'createPullRequest' ? { createPullRequest: { pullRequest } } : {};
    }
    if (query.includes('pullRequest(')) return { repository: { pullRequest } };
    if (query.includes('pullRequests(')) return { repository: { pullRequests: { nodes: [] } } };
    if (query.includes('repo_000')) return { viewer: owner, repo_000: repository };
    return query.includes('RepositoryInfo') ? { repository } : {};
  }

  handlers.push(async (request, response) => {
    const { method, url = '' } = request;
    if (!url.startsWith('/api/')) return false;
    const body = await text(request);
    const reply = (status: number, value: unknown) =>
      Boolean(response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value)));
    if (url === '/api/graphql') return reply(200, { data: answerQuery(JSON.parse(body).query) });
    if (url.includes('/releases/tags/')) return reply(404, {});
    if (method === 'GET') return reply(200, { full_name: 'acme/shop', sent: request.headers.authorization });
    writes.push(`${method} ${url.replace(/^\/api\/\w+|\?.*/g, '')}`);
    const uploadUrl = `${origin}/api/uploads/repos/acme/shop/releases/9/assets{?name,label}`;
    return reply(method === 'POST' ? 201 : 200, { ...release, upload_url: uploadUrl });
  });
  return writes;
}
