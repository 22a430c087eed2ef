import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import * as z from 'zod';
import { compilePolicy, judge } from '../engine';
import { localWorld } from '../world';
import { CHECKS } from '.';
import { busyRepository, DEFAULT_POLICY } from './testing/repository';

const repository = busyRepository();
const { home, workspace } = repository;
afterAll(repository.remove);

const findings = (command: string) => repository.judge(command).hits.flatMap((hit) => hit.findings);

test.each([
  ['sudo apt-get install -y jq libpq-dev g++', [{ aptPackages: ['jq', 'libpq-dev', 'g++'] }]],
  [
    'apt update && sudo DEBIAN_FRONTEND=noninteractive apt -qq install --no-install-recommends jq',
    [{ aptPackages: ['jq'] }],
  ],
  ['sudo apt-get install -o APT::Get::AllowUnauthenticated=true jq', [{}]],
  ['sudo apt-get install ./tool.deb', [{}]],
  ['sudo apt-get install jq=1.6', [{}]],
  ['sudo apt-get install openssh-server-', [{}]],
  ['sudo apt-get install $PACKAGES', [{}]],
  ['sudo apt-get remove jq', [{}]],
  ['sudo dnf install jq', [{}]],
  ['ssh ops@example.com sudo apt-get install jq', [undefined]],
  ['npm install -g eslint', [undefined]],
])('system changes in %s', (command, expected) => {
  expect(findings(command).map(({ systemChange }) => systemChange)).toEqual(expected);
});

test.each([
  ['rm -rf "$OUT"', true],
  ['git push --force origin "$BRANCH"', true],
  ['git push origin main', undefined],
  ['terraform destroy', undefined],
])('whether %s is situational', (command, expected) => {
  expect(findings(command)[0]?.situational).toBe(expected);
});

test('an exception for one path spares no other in the same command', () => {
  const policy = compilePolicy({
    extends: ['recommended'],
    rules: [{ id: 'recursive-delete', unless: ['^/data/scratch/'] }],
  });
  expect(repository.judge('rm -rf /data/scratch/a', policy).decision).toBe('allow');
  expect(repository.judge('rm -rf /data/scratch/a ~', policy).decision).toBe('block');
  expect(repository.judge('rm -rf /data/scratch/../real', policy).decision).toBe('block');
});

test('protected branches can be configured', () => {
  const options = { branches: ['release/*'] };
  const policy = compilePolicy({ extends: ['recommended'], rules: [{ id: 'force-push-protected', options }] });
  expect(repository.judge('git push -f origin release/2', policy).decision).toBe('block');
  expect(repository.judge('git push -f origin trunk', policy).decision).toBe('nudge');
});

test('links are followed where the program would follow them', () => {
  symlinkSync(path.join(home, 'Documents'), path.join(workspace, 'shared'));
  symlinkSync('.env', path.join(workspace, 'notes'));
  expect(repository.judge('rm -rf shared').decision).toBe('allow');
  expect(repository.judge('rm -rf shared/').decision).toBe('block');
  expect(repository.judge('rm -rf shared/*').decision).toBe('block');

  expect(repository.judgeTool('Read', { file_path: 'notes' }).decision).toBe('deny');
});

test('a home in the temp folder is no temp path', () => {
  for (const target of [home, `${home}/Documents`, `${home.slice(0, -3)}*`]) {
    expect(repository.judge(`rm -rf ${target}`).decision, target).toBe('block');
  }
});

test("the agent's environment is used for paths, and its secrets are never copied", () => {
  const env = {
    OUT: `${workspace}/build`,
    DATA: '/srv/data',
    VIRTUAL_ENV: `${workspace}/.venv`,
    KEY: 'hunter2-hunter2',
  };
  const verdict = (command: string) =>
    judge({ tool: 'Bash', input: { command }, cwd: workspace }, DEFAULT_POLICY, localWorld({ workspace, home, env }));
  expect(verdict('rm -rf "$OUT"; pip install requests').decision).toBe('allow');
  expect(verdict('rm -rf "$DATA"').decision).toBe('block');
  expect(JSON.stringify(verdict('terraform destroy -var "key=$KEY"'))).not.toContain('hunter2');
});

test('SQL in a file on disk is read', () => {
  repository.write('drop.sql', '\ufeffDROP TABLE users;\r\n');
  repository.write('report.sql', 'SELECT 1;\n');
  for (const form of ['psql shop -f', 'mysql shop <', 'docker exec -i db psql shop <']) {
    expect(repository.judge(`${form} drop.sql`).decision, form).toBe('ask');
    expect(repository.judge(`${form} report.sql`).decision, form).toBe('allow');
  }
});

test('the editor can build a form for every check', () => {
  for (const { id, options } of CHECKS) {
    const { properties = {} } = z.toJSONSchema(options);
    for (const field of Object.values(properties)) expect(field, id).toHaveProperty('description');
    expect(options.safeParse({}).success, id).toBe(true);
  }
});
