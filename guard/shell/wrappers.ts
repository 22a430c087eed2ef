import type { Remote } from './reading';

/** A program that runs another. Lists of options are written as `'-u --user'`. */
export interface Wrapper {
  /** Options that take a value. */
  valued?: string;
  /** Operands that come before the command, such as a host or a duration. */
  operands?: number;
  /** The command comes after `--`, whatever is before it. */
  afterDashes?: boolean;
  /** The command's words are joined and given to a shell. */
  joins?: boolean;
  /** Options whose value is a shell script. */
  script?: string;
  /** Given no command, it runs its input as a shell script. */
  stdin?: boolean;
  /** Options whose value is the folder to run in. */
  folder?: string;
  /** Options with which it runs nothing. */
  inert?: string;
  remote?: Remote['kind'];
  /** The command runs in the calling shell, so that its `cd` lasts. */
  sameShell?: boolean;
  /** The command names a package, perhaps with a version. */
  package?: boolean;
}

const DOCKER = '-H --host --context --config --log-level';
const COMPOSE = `${DOCKER} -f --file -p --project-name --profile --env-file --project-directory`;
const IN_CONTAINER = '-e --env --env-file -u --user -w --workdir --index --detach-keys';
const NEW_CONTAINER = `${IN_CONTAINER} -v --volume --mount -p --publish --name --network --net --entrypoint --platform -l --label
  -m --memory --cpus --gpus --add-host --link --restart --pull --cap-add --cap-drop --device -h --hostname --tmpfs
  --security-opt --shm-size --ulimit --volumes-from --pid --ipc`;
const KUBECTL = '-n --namespace -c --container --context --kubeconfig --cluster';
const NODE_PACKAGES = '-p --package -w --workspace -F --filter -C --dir --prefix --cwd --registry';
const UV = `--with --with-requirements --with-editable --from -p --python --project --directory --package --extra --group
  --env-file --index`;
const container = { operands: 1, folder: '-w --workdir', remote: 'container' } as const;

/** Keyed by program and subcommands; `|` separates alternatives. */
export const WRAPPERS: Record<string, Wrapper> = {
  'sudo|doas': {
    valued: '-u --user -g --group -h --host -p --prompt -C -D --chdir -R -T -U -r -t',
    folder: '-D --chdir',
    inert: '-l --list -v --validate -e --edit -V',
    stdin: true,
  },
  'su|runuser': { valued: '-u -g -G -s --shell', script: '-c --command', afterDashes: true, stdin: true },
  'gosu|su-exec|chroot|taskset|chrt|setarch|faketime': { operands: 1 },
  env: { valued: '-u --unset -C --chdir', folder: '-C --chdir', script: '-S --split-string' },
  'command|builtin': { inert: '-v -V', sameShell: true },
  exec: { valued: '-a' },
  eval: { joins: true, sameShell: true },
  'nohup|setsid|unbuffer|chronic|busybox|toybox|fakeroot|pkexec|eatmydata|caffeinate|cross-env|torsocks|proxychains|shx':
    {},
  'at|batch': { afterDashes: true, stdin: true },
  time: { valued: '-f --format -o --output' },
  'timeout|gtimeout': { valued: '-s --signal -k --kill-after', operands: 1 },
  'nice|ionice': { valued: '-n --adjustment -c --class' },
  stdbuf: { valued: '-i -o -e' },
  'strace|ltrace': { valued: '-e -o -p -s -u' },
  'xvfb-run': { valued: '-s --server-args -n -e -f' },
  'systemd-run': { valued: '-u --unit -p --property --uid' },
  sshpass: { valued: '-p -f -d' },
  flock: { valued: '-w --timeout -E', operands: 1, script: '-c --command' },
  watch: { valued: '-n --interval', joins: true },
  script: { script: '-c --command', afterDashes: true },
  'nix-shell': { script: '--run --command', afterDashes: true },
  'tmux new|new-session|new-window|split-window': { valued: '-s -n -t -c -x -y', folder: '-c', joins: true },
  screen: { valued: '-S -c -t', inert: '-r -x -X -ls' },

  ssh: {
    valued: '-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w',
    operands: 1,
    joins: true,
    inert: '-G -N -V',
    stdin: true,
    remote: 'host',
  },
  'gcloud compute ssh': { script: '--command', afterDashes: true, joins: true, remote: 'host' },
  'fly|flyctl ssh console': { script: '-C --command', afterDashes: true, remote: 'host' },
  'vagrant ssh': { script: '-c --command', afterDashes: true, remote: 'host' },
  'heroku run': { valued: '-a --app -r --remote', joins: true, remote: 'host' },
  'docker|podman|nerdctl exec': { ...container, valued: `${DOCKER} ${IN_CONTAINER}` },
  'docker|podman container exec': { ...container, valued: `${DOCKER} ${IN_CONTAINER}` },
  'docker|podman compose exec|run': { ...container, valued: `${COMPOSE} ${NEW_CONTAINER}` },
  'docker-compose|podman-compose exec|run': { ...container, valued: `${COMPOSE} ${NEW_CONTAINER}` },
  'docker|podman|nerdctl run': { ...container, valued: `${DOCKER} ${NEW_CONTAINER}`, remote: 'throwaway' },
  'kubectl|oc exec|rsh': { valued: KUBECTL, operands: 1, remote: 'container' },
  'kubectl|oc run': { valued: KUBECTL, afterDashes: true, remote: 'throwaway' },

  'npx|pnpx|bunx': { valued: NODE_PACKAGES, script: '-c --call', package: true },
  'npm|pnpm|yarn|bun exec|x|dlx': { valued: NODE_PACKAGES, script: '--call', folder: '-C --dir --cwd', package: true },
  'uv run': { valued: UV, folder: '--directory' },
  uvx: { valued: UV, package: true },
  'uv tool run': { valued: UV, package: true },
  'pipx run': { valued: '--spec --python', package: true },
  'poetry|pipenv|pdm|hatch|rye|pixi|devbox|railway|foreman|honcho run': { valued: '-C --directory -e --environment' },
  'conda|mamba|micromamba run': { valued: '-n --name -p --prefix --cwd', folder: '--cwd' },
  'bundle|bundler|rbenv|pyenv|asdf|composer exec': {},
  'direnv exec': { operands: 1 },
  'mise exec|x': { afterDashes: true },
  'aws-vault exec': { afterDashes: true },
  'doppler|op|infisical|dotenvx run': { afterDashes: true },
  'dotenv|dotenv-cli|env-cmd': { valued: '-e -f -v -c' },
};

/** Tools that a package manager runs when they are named in place of a subcommand, as in `pnpm prisma db push`. */
export const PACKAGE_BINARIES = `prisma rimraf del shx knex sequelize sequelize-cli typeorm drizzle-kit mikro-orm supabase
  cdk cdktf serverless sls sst wrangler vercel firebase dotenv cross-env`;
