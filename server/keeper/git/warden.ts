import { pushesIn } from '@/guard/checks/support/pushes';
import { attempt } from '@/guard/errors';
import { type ApiWrite, apiCall, pushCall } from '@/guard/git-host/calls';
import { readCall } from '@/guard/reader';
import type { ToolCall } from '@/guard/types';
import type { World } from '@/guard/world';
import type { ApiRuling } from '../../gateway/git/api';
import { type ApiRequest, apiPathOf, writesIn } from '../../gateway/git/api-writes';
import type { GitWarden } from '../../gateway/git/gateway';
import type { IncomingPush, PushRuling } from '../../gateway/git/push';
import { isSameRepository, webAddressOf } from '../../protocol/web-address';
import type { Base } from '../../workspace/checkout';
import type { Git } from '../../workspace/git';
import { leakInText } from '../../workspace/leaks';
import { ApprovedCalls } from './approved-calls';
import { GitGate, type GitGateParts } from './git-gate';
import { OwnBranches } from './own-branches';
import { examinePush, type Guarded, listCommits } from './pushed-commits';

const MAX_LISTED_PUSHES = 5;
const LIST_MS = 5000;
const RELEASE_PATH = /^\/repos\/[^/]+\/[^/]+\/releases\/(\d+)(\/assets)?$/;
const REF_PATH = /^\/repos(\/[^/]+\/[^/]+)\/git\/(refs\/heads\/.+)$/;

/** Turns what a session sends to the git host into calls, for the rules to judge. */
export class SessionWarden implements GitWarden {
  readonly approved: ApprovedCalls;
  readonly #branches: OwnBranches;
  readonly #gate: GitGate;
  readonly #world: World;
  readonly #repository: URL;
  /** Those whose creation a person approved. gh then uploads their files, and publishes them. */
  readonly #releases = new Set<string>();

  constructor(
    { repository, branch }: { repository: string; branch: string },
    private readonly guarded: Guarded,
    parts: GitGateParts,
  ) {
    this.approved = new ApprovedCalls(parts.world);
    this.#branches = new OwnBranches(guarded.repo.store, branch);
    this.#world = parts.world;
    this.#gate = new GitGate(parts);
    this.#repository = webAddressOf(repository);
  }

  /** For the card of a command that pushes: the commits that it would send, as far as they have been made. */
  async commitsOf(call: ToolCall): Promise<string | undefined> {
    const { repo, baseCommit } = this.guarded;
    const pushes = pushesIn(readCall(call, this.#world), this.#world).filter(({ how }) => how !== 'delete');
    const lists = pushes.slice(0, MAX_LISTED_PUSHES).map(({ source, folder, branch }) => {
      if (!source || !folder || !/^[\w@]\S*$/.test(source)) return '';
      const git: Git = (args, options) => repo.shell(['git', ...args], { ...options, cwd: folder, timeoutMs: LIST_MS });
      const pushed = [`refs/remotes/origin/${branch}`, baseCommit ?? []].flat().map((name) => `^${name}`);
      return listCommits(git, [source, ...pushed]).catch(() => '');
    });
    return [...new Set(await Promise.all(lists))].filter(Boolean).join('\n') || undefined;
  }

  /** The checkout has just been made. */
  checkedOut({ branch, baseCommit }: Base): void {
    this.#branches.branch = branch;
    this.guarded.baseCommit = baseCommit;
  }

  async judgePush(push: IncomingPush): Promise<PushRuling> {
    const isOurs = isSameRepository(push.repository, this.#repository);
    const examined = await examinePush(push, this.guarded);
    const calls = examined.map(({ from: _from, to, ...update }) => {
      const where = isOurs
        ? { own: this.#branches.has(update.ref) }
        : { own: false, otherRepository: push.repository.href };
      const pushed = { ...update, ...where, ...(to && { tip: to }) };
      return {
        call: pushCall(pushed, push.options, this.guarded.repo.workspace),
        waivedRules: this.approved.forPush(update),
      };
    });
    const admission = await this.#gate.admit(calls, push);
    if ('refusal' in admission) {
      const reasons = examined.map(({ ref }, index): [string, string] => {
        const ruleId = admission.ruleIds[index];
        return [ref, ruleId ? `agent-guard: ${ruleId}` : 'agent-guard refused another ref of this push'];
      });
      return { refusal: admission.refusal, reasons: new Map(reasons) };
    }
    return {
      ended: (statuses) => {
        admission.ended((index) => {
          const status = statuses.get(String(examined[index]?.ref)) ?? 'The server did not say that it took the push.';
          return status === 'ok' ? undefined : status;
        });
        for (const { ref, change } of examined.filter((each) => isOurs && statuses.get(each.ref) === 'ok')) {
          if (change === 'create') this.#branches.created(ref);
          if (change === 'delete') this.#branches.deleted(ref);
        }
      },
    };
  }

  async judgeRequest(request: ApiRequest, signal: AbortSignal): Promise<ApiRuling> {
    const writes = writesIn(request);
    if (writes.length === 0) return {};
    const leak = leakInText(this.guarded, request.body ?? '');
    const calls = writes
      .map(
        (write): ApiWrite => ({
          ...write,
          ...(this.#isOwnWork(request) && { effect: 'routine' }),
          ...(leak && { leak }),
        }),
      )
      .map((write) => ({
        call: apiCall(write, this.guarded.repo.workspace),
        waivedRules: this.approved.forWrite(write),
      }));
    const admission = await this.#gate.admit(calls, { signal });
    if ('refusal' in admission) return admission;
    return {
      ended: (status = 0, created = '') => {
        const error = status ? `The git host answered with status ${status}.` : 'The git host did not answer.';
        admission.ended(() => (status >= 200 && status < 400 ? undefined : error));
        const id = admission.wasApproved && writes[0]?.effect === 'release' && attempt(() => JSON.parse(created).id);
        if (id && request.url.pathname.endsWith('/releases')) this.#releases.add(String(id));
      },
    };
  }

  #isOwnWork({ method, url }: ApiRequest): boolean {
    const path = attempt(() => decodeURIComponent(apiPathOf(url))) ?? '';
    const [, repository, ref = ''] = REF_PATH.exec(path) ?? [];
    if (repository)
      return isSameRepository(new URL(repository, this.#repository), this.#repository) && this.#branches.has(ref);
    return method !== 'DELETE' && this.#releases.has(String(RELEASE_PATH.exec(path)?.[1]));
  }
}
