import { expect, test } from 'vitest';
import type { PastCall } from '@/common/analytics';
import { compilePolicy } from '../../engine';
import { findFaults } from '../../rules/faults';
import type { Rule } from '../../rules/schemas';
import { ran, times } from '../testing/calls';
import { Clusters } from './clusters';
import { suggest } from './suggest';

function suggestions(calls: PastCall[], inForce: Rule[] = []) {
  const clusters = new Clusters();
  for (const call of calls) clusters.add(call);
  const found = suggest(clusters, compilePolicy({ rules: inForce }), new Date('2026-03-04'));
  expect(findFaults({ rules: found.map(({ rule }) => rule) })).toEqual([]);
  return found;
}
const subjects = (calls: PastCall[]) => suggestions(calls).map(({ subject }) => subject);
const deploys = (failures: number, attempts: number) =>
  times(attempts, (n) => ran(`shipit deploy --build ${n}`, n < failures ? `error: lock ${n} is held` : undefined));

test('a cluster is graded by its rate, and not by its count', () => {
  expect(subjects(deploys(3, 300))).toEqual([]);
  expect(subjects(deploys(100, 1000))).toEqual([]);
  expect(subjects(deploys(4, 4))).toEqual([]);
  expect(suggestions(deploys(5, 10))).toMatchObject([{ grade: 'often' }]);
  expect(suggestions(deploys(9, 10))).toMatchObject([
    {
      grade: 'nearly always',
      rule: {
        id: 'shipit-deploy-fails',
        action: 'monitor',
        any: ['^shipit deploy( |$)'],
        meta: { added: '2026-03-04', why: expect.stringContaining('9 of 10 attempts') },
        examples: { should_fire: times(3, (n) => `shipit deploy --build ${n}`) },
      },
    },
  ]);
});

test('the command is found inside a longer line, and told apart from its sound uses', () => {
  const found = suggestions([
    ...times(6, (n) => ran(`cd app${n} && FOO=1 /usr/bin/grep -P 'a${n}' f | head`, 'grep: invalid option -- P')),
    ...times(60, (n) => ran(`grep -n b${n} f`)),
  ]);
  expect(found).toMatchObject([{ subject: 'grep -P', attempts: 6 }]);
  expect(found[0]?.rule.examples?.should_not_fire).toContain('grep -n b0 f');
});

test.for([
  ['cd src/missing', 'bash: line 1: cd: src/missing: No such file or directory'],
  ['cd nowhere && shipit deploy', 'bash: line 1: cd: nowhere: No such file or directory'],
  ['python3 script#.py', "python3: can't open file 'script#.py': No such file or directory"],
  ['python3 -c "import x#"', "ModuleNotFoundError: No module named 'x#'"],
  ['python3 -c "print(#)"', 'bash: python3: command not found'],
  ['python3 repro.py', 'Traceback (most recent call last):\n  File "repro.py"\nValueError: bad'],
  ['git thing#', "git: 'thing#' is not a git command"],
  ['ls -la dir#', "ls: cannot access 'dir#': No such file or directory"],
  ['cat file#', 'cat: file#: No such file or directory'],
  ['grep -rn needle src', 'Exit code 1'],
  ['npm test', 'Exit code 1'],
  ['npm run build', 'Exit code 2\nsrc/a.ts(1,1): error TS2304'],
  ['npm run test:unit -- --watch=false', 'Exit code 1'],
  ['npx vitest run', 'Exit code 1'],
  ['python -m pytest tests/', "ModuleNotFoundError: No module named 'app.new'"],
  ['uv run pytest -x', 'Exit code 1'],
  ['cargo test', 'Exit code 101'],
  ['go build ./...', 'undefined: Foo'],
  ['make -j4', 'make: *** [all] Error 1'],
  ['./run_tests.sh', 'Exit code 1'],
  ['alpha one && beta two', 'Exit code 1'],
] as const)('%s suggests nothing (%s)', ([command, error]) => {
  expect(subjects(times(10, (n) => ran(command.replaceAll('#', `${n}`), error.replaceAll('#', `${n}`))))).toEqual([]);
});

test.for([
  ['pytest tests/test_#.py', 'Exit code 127\nbash: pytest: command not found', 'pytest'],
  ['npm run lint', 'npm error Missing script: "lint"', 'npm run lint'],
  ['python3 manage.py shell#', "ModuleNotFoundError: No module named 'django'", 'python3 manage.py'],
  ['pip install pkg#', 'error: externally-managed-environment', 'pip install'],
  ['psql -c "select #"', 'psql: error: connection to server on socket "/run/#" failed', 'psql'],
  ['git add . && git push origin b#', 'error: failed to push some refs', 'git push origin'],
  ['git push origin b#', 'fatal: could not read Username', 'git push origin'],
  ['sed -i s/a/b/ f#', 'sed: 1: "f#": invalid command code f', 'sed -i'],
] as const)('%s (%s) suggests %s', ([command, error, subject]) => {
  const calls = times(10, (n) => ran(command.replaceAll('#', `${n}`), error.replaceAll('#', `${n}`)));
  const sound = [ran('sed -n 1p f'), ran('git add .')];
  expect(subjects([...calls, ...sound])).toEqual(subject ? [subject] : []);
});

test('the fix that usually worked starts the message', () => {
  const attempt = (n: number) => ran(`python tool${n}.py`, 'bash: python: command not found', `s${n}`);
  const [fixed] = suggestions(times(6, (n) => [attempt(n), ran(`python3 tool${n}.py`, undefined, `s${n}`)]));
  expect(fixed?.rule.message).toMatch(/^Try `python3 tool5.py` instead/);
  expect(fixed?.rule.examples?.should_not_fire).toEqual(['python3 tool5.py']);
  const unrelated = times(6, (n) => [attempt(n), ran('git status', undefined, `s${n}`)]);
  const elsewhere = times(6, (n) => [attempt(n), ran(`python3 tool${n}.py`, undefined, 'another')]);
  for (const calls of [unrelated, elsewhere]) expect(suggestions(calls)).toMatchObject([{ fix: undefined }]);
});

test('MCP failures are clustered by server', () => {
  const call = (tool: string, error?: string) => ({ ...ran('{}', error), tool, input: {} });
  const found = suggestions([
    ...times(3, (n) => [call('mcp__tracker__search', '401'), call('mcp__tracker__create', `timeout ${n}`)]),
    ...times(20, (n) => call('mcp__docs__read', n < 3 ? 'gone' : undefined)),
  ]);
  expect(found).toMatchObject([{ subject: 'tracker', failures: 6, rule: { tool: 'mcp__tracker__*' } }]);
});

test('calls that never ran, and mistakes that a rule already covers, suggest nothing', () => {
  expect(subjects(deploys(9, 10).map((call) => ({ ...call, outcome: 'stopped' })))).toEqual([]);
  expect(suggestions(deploys(9, 10), [{ id: 'known', any: ['shipit'] }])).toEqual([]);
});
