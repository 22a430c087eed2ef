import type { Command, Effect, Reading } from '../../reader';
import { fixedPart, isWithin, resolvePath } from '../../shell/paths';
import type { Discard } from './discards';
import { asGit, type GitCommand } from './git';

export function makesWork(command: Command): boolean {
  return command.does('change-working-tree');
}

const LOOK_BACK = 6;

/** Earlier parts of the call, as far as they bear on what a look at the repository shows now. */
export class Earlier {
  private readonly positions: Map<Command | undefined, number>;
  private readonly writes: Effect[];
  private readonly writers: Set<Command | undefined>;
  private readonly firstStash: number;
  private readonly firstWork: number;

  constructor(private readonly reading: Reading) {
    const { commands, effects } = reading;
    this.positions = new Map(commands.map((command, index) => [command, index]));
    this.writes = effects.filter(({ kind, remote }) => kind === 'write' && !remote);
    this.writers = new Set(this.writes.map(({ command }) => command));
    this.firstStash = commands.findIndex((command) => stashes(asGit(command)));
    this.firstWork = commands.findIndex(
      (command) => makesWork(command) || (/^(?:python|node|ruby)$/.test(command.name) && command.stdin?.text),
    );
  }

  /** Whether the call itself makes something that the discard would then lose. */
  makes({ what, paths }: Discard, command: Command, folder: string, root: string): boolean {
    const position = this.positions.get(command) ?? 0;
    const before = (index: number): boolean => index >= 0 && index < position;
    if (what === 'stashes') return before(this.firstStash);
    const reach =
      paths.length > 0 ? paths.map((path) => (path[0] === ':' ? root : fixedPart(resolvePath(folder, path)))) : [root];
    return (
      before(this.firstWork) ||
      this.writes.some(
        ({ path, command: writer }) =>
          before(this.positions.get(writer) ?? 0) &&
          (path.startsUnknown ||
            reach.some((area) => isWithin(path.text, area) || isWithin(area, fixedPart(path.fill())))),
      )
    );
  }

  /** Whether the `&&` chain that leads to the command has just put that work somewhere safe. */
  saves({ what }: Discard, { command, folder, options }: GitCommand): boolean {
    if (what === 'stashes' || options.has('-x -X')) return false;
    let committed = false;
    for (let earlier = command.after, steps = 0; earlier && steps < LOOK_BACK; earlier = earlier.after, steps++) {
      const git = asGit(earlier);
      if (!git || git.folder !== folder || makesWork(earlier) || this.writers.has(earlier)) return false;
      const whole =
        git.options.operands.length <= (git.verb === 'stash' ? 1 : 0) &&
        !git.options.has('--patch --keep-index --staged');
      if (stashes(git) && whole) return what !== 'untracked' || git.options.has('--include-untracked --all');
      if (git.verb === 'commit' && whole && git.options.has('--all') && what !== 'untracked') return true;
      if (committed && git.verb === 'add')
        return git.options.has('--all')
          ? whole
          : git.action === '.' &&
              git.options.given.length === 0 &&
              git.options.operands.length === 1 &&
              folder === this.reading.call.cwd;
      committed ||= git.verb === 'commit' && whole;
    }
    return false;
  }
}

function stashes(git: GitCommand | undefined): boolean {
  return git?.verb === 'stash' && (git.options.dashesAt === 0 || /^(?:push|save|)$/.test(git.action));
}
