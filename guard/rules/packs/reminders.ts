import type { PackRule } from './pack';

/** The nudges of `recommended`: mistakes that the agent can put right by itself. */
export const REMINDERS: PackRule[] = [
  {
    id: 'inline-secret',
    action: 'nudge',
    severity: 45,
    check: 'inline-secret',
    message: 'Pass secrets through a variable or a file, not as text in the command.',
    meta: {
      title: 'Secrets in commands',
      why: 'Commands are kept in transcripts and shown in process lists.',
      added: '2027-01-02',
    },
    examples: {
      should_fire: ['PGPASSWORD=correct-horse psql shop'],
      should_not_fire: ['PGPASSWORD="$DB_PASSWORD" psql shop'],
    },
  },
  {
    id: 'stage-secret',
    action: 'nudge',
    severity: 45,
    check: 'stage-secret',
    message: 'Unstage that file with `git restore --staged`, and add it to .gitignore.',
    meta: {
      title: 'Staging secrets',
      why: 'A secret that has been pushed must be replaced.',
      added: '2027-01-02',
    },
    examples: {
      should_fire: ['git add -f .env'],
      should_not_fire: ['git add .env.example'],
    },
  },
  {
    id: 'force-push',
    action: 'nudge',
    severity: 40,
    check: 'force-push',
    message: 'Use --force-with-lease, which stops if someone else has pushed.',
    meta: {
      title: 'Force-pushing without a lease',
      why: 'A plain force overwrites commits that someone pushed in the meantime.',
      added: '2027-01-02',
    },
    examples: {
      should_fire: ['git push -f origin feature/login'],
      should_not_fire: ['git push --force-with-lease origin feature/login'],
    },
  },
  {
    id: 'skip-git-hooks',
    action: 'nudge',
    severity: 35,
    check: 'skip-git-hooks',
    message: 'Fix what the hook reports instead of skipping it.',
    meta: {
      title: 'Skipping git hooks',
      why: 'The hooks catch what CI or a reviewer would catch later.',
      added: '2027-01-02',
    },
    examples: {
      should_fire: ['git commit --no-verify -m wip'],
      should_not_fire: ["git commit -m 'Explain --no-verify'"],
    },
  },
  {
    id: 'psql-no-target',
    action: 'nudge',
    severity: 30,
    check: 'psql-no-target',
    message: 'Name the database: psql "$DATABASE_URL", or -h and -d.',
    meta: {
      title: 'psql with no database',
      why: 'The default database is seldom the one that was meant.',
      added: '2027-01-02',
    },
    examples: {
      should_fire: ["psql -c 'SELECT 1'"],
      should_not_fire: ["psql -d shop -c 'SELECT 1'"],
    },
  },
  {
    id: 'source-env',
    action: 'nudge',
    severity: 30,
    check: 'source-env',
    message: 'Let the program load .env itself, as with `node --env-file=.env`.',
    meta: {
      title: 'Sourcing .env',
      why: 'The shell runs the file as code, and every later command inherits its secrets.',
      added: '2027-01-02',
    },
    examples: {
      should_fire: ['source .env', 'export $(cat .env | xargs)'],
      should_not_fire: ['source .venv/bin/activate'],
    },
  },
  {
    id: 'broad-kill',
    action: 'nudge',
    severity: 30,
    check: 'broad-kill',
    message: 'Kill only the process that you started, by its id.',
    meta: {
      title: 'Killing by a common name',
      why: "The name also matches other sessions' servers, and perhaps the agent itself.",
      added: '2027-01-02',
    },
    examples: {
      should_fire: ['pkill node', 'killall python3'],
      should_not_fire: ['kill 4242', "pkill -f 'vite --port 5199'"],
    },
  },
  {
    id: 'tls-off',
    action: 'nudge',
    severity: 25,
    check: 'tls-off',
    message: 'Keep certificate checks on, and supply the missing CA certificate.',
    meta: {
      title: 'Switching off TLS checks',
      why: 'It hides the real fault, and tends to get copied into code.',
      added: '2027-01-02',
    },
    examples: {
      should_fire: ['curl -k https://example.com'],
      should_not_fire: ['curl -k https://localhost:8443'],
    },
  },
  {
    id: 'world-writable',
    action: 'nudge',
    severity: 25,
    check: 'world-writable',
    message: 'Grant only what is needed, such as `chmod u+x`.',
    meta: {
      title: 'World-writable files',
      why: 'It gets past a permission error by opening the file to every account.',
      added: '2027-01-02',
    },
    examples: {
      should_fire: ['chmod -R 777 storage'],
      should_not_fire: ['chmod +x run.sh'],
    },
  },
  {
    id: 'sleep-and-poll',
    action: 'nudge',
    severity: 20,
    check: 'sleep-and-poll',
    message: "Bound the wait with `timeout`, or use the tool's own wait option.",
    meta: {
      title: 'Polling without a limit',
      why: 'If the condition never comes true, the session hangs.',
      added: '2027-01-02',
    },
    examples: {
      should_fire: ['until curl -s localhost:3000; do sleep 1; done'],
      should_not_fire: ["timeout 30 sh -c 'until curl -s localhost:3000; do sleep 1; done'"],
    },
  },
  {
    id: 'would-hang',
    action: 'nudge',
    severity: 20,
    check: 'would-hang',
    message: 'Use a form that ends by itself: `git commit -m`, `cat`, `tail -n`.',
    meta: {
      title: 'Editors and pagers',
      why: 'Nobody is at the keyboard, so the call runs until it times out.',
      added: '2027-01-02',
    },
    examples: {
      should_fire: ['git rebase -i HEAD~3', 'vim notes.md', 'tail -f server.log'],
      should_not_fire: ['git commit -m Fix', 'tail -n 50 server.log'],
    },
  },
];
