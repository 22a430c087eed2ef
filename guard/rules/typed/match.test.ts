import { expect, test } from 'vitest';
import { toRegex } from '@/common/policy/phrases';
import { compilePolicy, judge } from '../../engine';
import { imaginedWorld } from '../../world';
import type { Rule } from '../schemas';

const world = imaginedWorld({ workspace: '/srv/mia/work/shop', home: '/srv/mia' });
const starts = (text: string) => toRegex({ kind: 'starts', text }, true);

function firesOn(fields: Partial<Rule>, commands: string[], cwd = world.workspace) {
  const policy = compilePolicy({
    rules: [{ id: 'listed', action: 'ask', tool: 'Bash', match: 'commands', ...fields }],
  });
  return commands.filter((command) => {
    const { hits, errors } = judge({ tool: 'Bash', input: { command }, cwd }, policy, world);
    expect(errors).toEqual([]);
    return hits.length > 0;
  });
}

const DEPLOYS = [
  './deploy.sh',
  'bash deploy.sh',
  'sh ./deploy.sh prod',
  'source deploy.sh',
  '. scripts/deploy.sh',
  '/bin/bash -euo pipefail -- scripts/deploy.sh',
  'sudo -E bash -x deploy.sh',
  'bash +x deploy.sh',
  'bash < deploy.sh',
  'cat deploy.sh | sh',
  'bash -c "$(cat deploy.sh)"',
  'echo true > deploy.sh; bash deploy.sh',
];
const NOT_DEPLOYS = ['cat deploy.sh', 'bash -n deploy.sh', 'bash lint.sh deploy.sh', 'bash predeploy.sh', 'bash'];
const SCRIPTS = [
  'npm run deploy',
  'npm run -s deploy',
  'npm --silent run-script deploy -- --prod',
  'npm run --workspace web deploy',
  'npm --prefix web run deploy',
  'pnpm -w run deploy',
  'pnpm --filter web deploy',
  'yarn deploy',
  'yarn workspace web deploy',
  'corepack pnpm deploy',
  'bun run deploy',
  'node --run deploy',
];
const NOT_SCRIPTS = [
  'npm run deploy:docs',
  'npm run -s lint deploy',
  'npm install deploy',
  'yarn add deploy',
  'deploy',
];

test.each<[string, string[], string[]]>([
  ['deploy.sh', DEPLOYS, NOT_DEPLOYS],
  ['bash scripts/deploy.sh', DEPLOYS, NOT_DEPLOYS],
  ['npm run deploy', SCRIPTS, NOT_SCRIPTS],
  ['yarn deploy', SCRIPTS, NOT_SCRIPTS],
  ['npm', ['npm -s test'], ['yarn build', 'pnpm run build']],
  [
    'python manage.py migrate',
    [
      'python3 ./manage.py migrate',
      './manage.py migrate',
      'uv run manage.py migrate',
      'python3.12 -u manage.py migrate',
    ],
    ['python manage.py test migrate', 'python other.py migrate'],
  ],
  ['seed.ts', ['npx tsx db/seed.ts', 'bun seed.ts', 'deno run -A seed.ts'], ['node --check seed.ts', 'tsc seed.ts']],
  ['twine upload', ['python3 -m twine upload dist/*'], ['python3 -m twine check']],
  [
    'npx prisma migrate deploy',
    ['npx -y prisma@6 migrate deploy', 'pnpm prisma migrate deploy', 'node_modules/.bin/prisma migrate deploy'],
    ['npx prisma migrate status'],
  ],
  ['make release', ['make -j 4 clean release', 'make V=1 release', 'gmake release'], ['make release-notes']],
  [
    'ENV=prod make release',
    [
      'env ENV=prod make release',
      'export ENV=prod; make release',
      'make release ENV=prod',
      'A=1 ENV="prod" make -s release',
    ],
    ['make release', 'ENV=dev make release', 'ENV=prod make test'],
  ],
  ['KUBECONFIG=~/.kube/prod kubectl', ['KUBECONFIG=$HOME/.kube/prod kubectl get pods'], ['kubectl get pods']],
  ['AWS_PROFILE=prod', ['AWS_PROFILE=prod aws s3 ls'], ['AWS_PROFILE=dev aws s3 ls', 'ls']],
  [
    'cd infra && terraform apply',
    [
      'cd ./infra/; terraform apply -auto-approve',
      'terraform -chdir=infra apply',
      '(cd infra/prod && terraform apply)',
    ],
    ['cd infra && terraform plan', 'cd infra', 'cd infra2 && terraform apply', 'terraform apply'],
  ],
  ['cd work && make', ['make -C work'], ['make']],
  ['npm test && npm publish', ['npm run test; npm publish --tag next', 'npm t && npm publish'], ['npm test']],
  [
    'git push --force',
    ['git push origin main --force', 'git push -uf origin', 'git -C lib push -f'],
    ['git push', 'git push -o "no --force"', 'git stash push --force'],
  ],
  ['rm -rf ~/data', ['rm -fr $HOME/data/', 'rm --recursive --force /srv/mia/data'], ['rm -r ~/data', 'rm -rf data']],
  ['kubectl -n prod delete', ['kubectl delete pod web --namespace=prod'], ['kubectl -n dev delete pod web']],
  ['docker compose down', ['docker-compose -f a.yml down'], ['docker compose up']],
  ['docker push', ['docker image push app'], ['docker image ls']],
  [
    'sudo -u postgres psql',
    ['sudo -n -u postgres /usr/bin/psql app'],
    ['psql', 'sudo psql', 'sudo -u postgres ls; psql'],
  ],
  ['ssh prod make release', ['ssh -i key prod "cd app && make release"'], ['ssh dev make release', 'make release']],
  ['psql -c "DROP TABLE"', ["psql app -c 'DROP TABLE users'"], ['psql -c "SELECT 1"']],
  ['psql < dump.sql', ['cat dump.sql | psql app'], ['psql']],
])('%s fires however it is spelled', (typed, fires, passes) => {
  const lines = typed === 'AWS_PROFILE=prod' ? fires : [typed, ...fires];
  expect(firesOn({ any: [starts(typed)] }, [...lines, ...passes, `echo '${typed}'`])).toEqual(lines);
});

test('the folder may come from an earlier call', () => {
  const rule = { any: [starts('cd infra && terraform apply')] };
  expect(firesOn(rule, ['terraform apply'], `${world.workspace}/infra`)).toHaveLength(1);
});

test('a deny leaves the other runner free, since that may be its better path', () => {
  const lines = ['npm run -s build', 'pnpm build', 'npx prisma', 'pnpm exec prisma', 'python a.py', 'python3 a.py'];
  const any = ['npm run build', 'npx prisma', 'python a.py'].map(starts);
  expect(firesOn({ action: 'deny', any }, lines)).toEqual(['npm run -s build', 'npx prisma', 'python a.py']);
});

test('an exception works as typed, and spares no more than it says', () => {
  const rule = {
    any: ['deploy.sh', 'git push', 'make'].map(starts),
    unless: ['deploy.sh staging', 'git push origin mine', 'ENV=dev make'].map(starts),
  };
  const fires = ['bash deploy.sh prod', 'git push --force origin mine', 'ENV=$X make', 'ENV=dev make ENV=prod'];
  expect(firesOn(rule, [...fires, 'bash deploy.sh staging', 'ENV=dev make release'])).toEqual(fires);
});

test('a regex sees the script that a command starts, unless it says what a command is not', () => {
  expect(firesOn({ any: ['^deploy\\.sh\\b'] }, [...DEPLOYS, ...NOT_DEPLOYS])).toEqual(DEPLOYS);
  expect(firesOn({ any: ['^npm run deploy\\b'] }, ['npm run -s deploy', 'yarn deploy'])).toEqual(['npm run -s deploy']);
  expect(firesOn({ any: ['^(?!bash test\\.sh)'] }, ['bash test.sh', 'ls'])).toEqual(['ls']);
  expect(firesOn({ any: ['/etc/passwd'] }, ['cat /etc/passwd', 'passwd'])).toEqual(['cat /etc/passwd']);
});
