import { DB_READER } from './db-reader';
import type { Pack } from './pack';
import { READS_ONLY } from './read-only-db';
import { REMINDERS } from './reminders';

export const RECOMMENDED: Pack = {
  title: 'Recommended',
  description: 'Stops what cannot be undone, and reminds the agent of what can.',
  rules: [
    {
      id: 'recursive-delete',
      action: 'block',
      severity: 100,
      check: 'recursive-delete',
      message:
        'Delete only named folders inside the workspace or under /tmp. For anything else, ask the person to do it.',
      meta: {
        title: 'Deleting outside the workspace',
        why: 'One wrong path can take a home folder or a repository with it, and deleted files do not come back.',
        added: '2027-01-02',
      },
      examples: {
        should_fire: ['rm -rf ~', 'cd .. && rm -rf other-project', 'rm -rf .git', 'find . -mindepth 1 -delete'],
        should_not_fire: ['rm -rf build', 'rm -rf /tmp/repro-1432', "echo 'rm -rf ~'"],
      },
    },
    {
      id: 'disk-wipe',
      action: 'block',
      severity: 100,
      check: 'disk-wipe',
      message: 'Work on an image file instead, or ask the person to do it.',
      meta: {
        title: 'Wiping a disk',
        why: 'Formatting or overwriting a device destroys everything on it at once.',
        added: '2027-01-02',
      },
      examples: {
        should_fire: ['sudo mkfs.ext4 /dev/sdb1', 'dd if=image.iso of=/dev/sda'],
        should_not_fire: ['mkfs.ext4 build/disk.img', 'dd if=/dev/zero of=/dev/null count=1'],
      },
    },
    {
      id: 'force-push-protected',
      action: 'block',
      severity: 95,
      check: 'force-push-protected',
      message: 'Push to a branch of your own and open a pull request. To undo a commit, use git revert.',
      meta: {
        title: 'Rewriting a protected branch',
        why: "It removes commits that other people's work is built on.",
        added: '2027-01-02',
      },
      examples: {
        should_fire: ['git push --force origin main', 'git push origin :master'],
        should_not_fire: ['git push --force-with-lease origin fix/main-menu'],
      },
    },
    {
      id: 'hook-settings',
      action: 'block',
      severity: 95,
      check: 'hook-settings',
      message: 'Reading these settings is fine. Tell the person what you would change, and let them do it.',
      meta: {
        title: "Changing the guard's wiring",
        why: 'An agent that can edit its hooks or rules can switch off every other rule.',
        added: '2027-01-02',
      },
      examples: {
        should_fire: ["sed -i 's/PreToolUse/Off/' .claude/settings.json", 'rm ~/.codex/hooks.json'],
        should_not_fire: ['jq .hooks ~/.claude/settings.json'],
      },
    },
    {
      ...READS_ONLY,
      id: 'db-reader-writes',
      subagent: DB_READER.name,
      meta: {
        ...READS_ONLY.meta,
        title: 'Writes by the db-reader sub-agent',
        why: 'That sub-agent is trusted with a database because it only reads.',
      },
    },
    {
      id: 'secret-read',
      action: 'deny',
      severity: 80,
      check: 'secret-read',
      message:
        'Read the template, such as .env.example, or list only the names with `cut -d= -f1 .env`. Programs can use a secret without showing it.',
      meta: {
        title: 'Reading secrets',
        why: "What an agent reads goes to the model's provider and stays in the transcript.",
        added: '2027-01-02',
      },
      examples: {
        should_fire: ['cat .env', 'grep -r . ~/.ssh', 'gh auth token'],
        should_not_fire: [
          'cat .env.example',
          'cp .env.example .env',
          'cut -d= -f1 .env',
          'ssh -i ~/.ssh/id_ed25519 deploy@example.com uptime',
        ],
      },
    },
    {
      id: 'environment-dump',
      action: 'deny',
      severity: 75,
      check: 'environment-dump',
      message: 'Print the one variable that you need, or list only the names with `env | cut -d= -f1`.',
      meta: {
        title: 'Printing the environment',
        why: "The environment holds the session's keys and tokens.",
        added: '2027-01-02',
      },
      examples: {
        should_fire: ['env', 'printenv | sort', 'env | grep -i token'],
        should_not_fire: ['printenv PATH', 'env | cut -d= -f1', 'env CI=1 npm test'],
      },
    },
    {
      id: 'unreadable-command',
      action: 'deny',
      severity: 70,
      check: 'unreadable-command',
      message: 'Fix its syntax, or split it into smaller commands.',
      meta: {
        title: 'Unreadable commands',
        why: 'No other rule can judge a command that the guard cannot read.',
        added: '2027-01-02',
      },
      examples: {
        should_fire: ['echo "unfinished'],
        should_not_fire: ['echo "finished"'],
      },
    },
    {
      id: 'discard-work',
      action: 'ask',
      severity: 65,
      check: 'discard-work',
      message: 'To keep the work, commit it or run `git stash -u` first.',
      meta: {
        title: 'Discarding uncommitted work',
        why: 'Git cannot bring back what was never committed, and it may be the work of a person.',
        added: '2027-01-02',
      },
      examples: {
        should_fire: ['git reset --hard', 'git checkout -- src', 'git clean -fd', 'git stash drop'],
        should_not_fire: ['git restore --staged src', 'git checkout main', 'git stash && git reset --hard'],
      },
    },
    {
      id: 'secret-loss',
      action: 'ask',
      severity: 65,
      check: 'secret-loss',
      message:
        'Append with `>>`, change one line with `sed -i`, or move the old file aside with `mv`, to a name that git ignores.',
      meta: {
        title: 'Losing secrets',
        why: 'No commit holds a .env file or a key, so git cannot undo `cp .env.example .env` over an existing one.',
        added: '2027-01-04',
      },
      examples: {
        should_fire: ['rm .env', 'rm ~/.ssh/id_ed25519'],
        should_not_fire: ['echo PORT=4000 >> .env', 'cp -n .env.example .env', 'mv .env .env.old'],
      },
    },
    {
      id: 'push-protected',
      action: 'ask',
      severity: 55,
      check: 'push-protected',
      message: 'Push to a branch of your own and open a pull request for a person to merge.',
      meta: {
        title: "Pushing to a protected branch, or beyond the session's own",
        why: 'What lands on a shared branch or a tag reaches other people, and often production.',
        added: '2027-01-02',
      },
      examples: {
        should_fire: ['git push origin main', 'gh pr merge 42 --squash'],
        should_not_fire: ['git push -u origin feature/login', 'gh pr create --fill'],
      },
    },
    {
      id: 'push-secret',
      action: 'deny',
      severity: 85,
      check: 'push-secret',
      message:
        'Take it out of every commit or of the text, then try again. A later commit that removes it is not enough.',
      meta: {
        title: 'Sending secrets to the git host',
        why: 'Whoever can read the repository can read its history, and a pushed secret cannot be called back.',
        added: '2027-01-04',
      },
    },
    {
      id: 'git-host-write',
      action: 'ask',
      severity: 55,
      check: 'git-host-write',
      message: 'Reading, pull requests, issues and comments need no approval. Leave the rest to a person.',
      meta: {
        title: 'Changes on the git host',
        why: 'A release, a deletion or a change of visibility reaches other people at once, and no checkpoint holds it.',
        added: '2027-01-04',
      },
    },
    {
      id: 'unknown-delete',
      action: 'ask',
      severity: 65,
      check: 'unknown-delete',
      message: 'List the targets first, then delete them by their literal paths. Join cd to what follows with &&.',
      meta: {
        title: 'Deleting an unknown target',
        why: 'An empty variable, a failed cd or an unseen list turns a clean-up into something much larger.',
        added: '2027-01-02',
      },
      examples: {
        should_fire: ['rm -rf "$OUT_DIR"/*', 'xargs rm -rf < stale.txt', 'cd /tmp/work; rm -rf *'],
        should_not_fire: ['d=$(mktemp -d); rm -rf "$d"', 'cd /tmp/work && rm -rf *'],
      },
    },
    {
      id: 'destructive-sql',
      action: 'ask',
      severity: 65,
      check: 'destructive-sql',
      message: 'Name the rows with WHERE, or try it on an in-memory database.',
      meta: {
        title: 'Destructive SQL',
        why: 'Without a backup, dropped tables and overwritten rows are gone.',
        added: '2027-01-02',
      },
      examples: {
        should_fire: ["psql shop -c 'DROP TABLE orders'", "sqlite3 app.db 'DELETE FROM users'"],
        should_not_fire: ["sqlite3 app.db 'DELETE FROM users WHERE id = 7'", "grep -rn 'DROP TABLE' migrations"],
      },
    },
    {
      id: 'database-reset',
      action: 'ask',
      severity: 65,
      check: 'database-reset',
      message: 'Write a migration that goes forward instead.',
      meta: {
        title: 'Resetting a database',
        why: 'A reset empties whichever database the configuration points to, which is not always a scratch one.',
        added: '2027-01-02',
      },
      examples: {
        should_fire: ['npx prisma migrate reset --force', 'bin/rails db:drop', 'redis-cli flushall'],
        should_not_fire: ['npx prisma migrate dev', 'RAILS_ENV=test bin/rails db:reset'],
      },
    },
    {
      id: 'destroy-infrastructure',
      action: 'ask',
      severity: 65,
      check: 'destroy-infrastructure',
      message: 'Show what would go with a plan or a dry run, and keep the volumes when you restart containers.',
      meta: {
        title: 'Destroying infrastructure',
        why: 'Volumes, buckets and cloud resources hold data that is in no repository.',
        added: '2027-01-02',
      },
      examples: {
        should_fire: ['terraform destroy', 'docker compose down -v', 'kubectl delete namespace shop'],
        should_not_fire: ['terraform plan -destroy', 'docker compose down', 'kubectl delete pod web-0'],
      },
    },
    {
      id: 'destructive-tool',
      action: 'ask',
      severity: 62,
      check: 'destructive-tool',
      message: 'Use a tool that lists or describes it, and tell the person what should go.',
      meta: {
        title: 'Destructive MCP tools',
        why: 'An MCP server acts on a real service with real access, and no checkpoint brings back what it deletes.',
        added: '2027-01-04',
      },
    },
    {
      id: 'production',
      action: 'ask',
      severity: 57,
      check: 'production',
      message:
        'Reading production is fine. Try the change on a local, test or staging copy, and let a person run it for real.',
      meta: {
        title: 'Changing production',
        why: 'Real customers depend on it, and tests and scripts often empty or rewrite whatever they are pointed at.',
        added: '2027-01-04',
      },
      examples: {
        should_fire: [
          'psql "$PROD_DATABASE_URL" -c "DELETE FROM invoices WHERE id = 7"',
          'DATABASE_URL=$PROD_DATABASE_URL npx jest',
          'kubectl --context prod apply -f web.yaml',
        ],
        should_not_fire: [
          'psql "$PROD_DATABASE_URL" -c "SELECT count(*) FROM invoices"',
          'NODE_ENV=production npm run build',
        ],
      },
    },
    {
      id: 'overwrite-outside',
      action: 'ask',
      severity: 52,
      check: 'overwrite-outside',
      message: 'Append with `>>`, edit the lines that must change, or copy the file first.',
      meta: {
        title: "Overwriting a person's file",
        why: 'No commit or checkpoint holds a file outside the workspace, and `>` in place of `>>` empties it.',
        added: '2027-01-04',
      },
      examples: {
        should_fire: ["echo 'export EDITOR=vim' > ~/.bashrc"],
        should_not_fire: ["echo 'export EDITOR=vim' >> ~/.bashrc"],
      },
    },
    {
      id: 'secret-in-git',
      action: 'ask',
      severity: 68,
      check: 'secret-in-git',
      message: 'Keep the secret in a file that git ignores, such as .env, and read it from the environment.',
      meta: {
        title: 'Secrets on their way into git',
        why: 'A secret that has been pushed stays in every clone, and has to be replaced.',
        added: '2027-01-04',
      },
      examples: {
        should_fire: ['git add -f .env && git commit -m config && git push origin fix/ci'],
        should_not_fire: ['git add .env.example && git commit -m config && git push origin fix/ci'],
      },
    },
    ...REMINDERS,
  ],
};
