import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { prepare } from './bootstrap/prepare.js';
import { packagesStamp } from './bootstrap/stamps.js';
import { asRoot, main, step } from './bootstrap/steps.js';
import { canBeRoot, ensureSystemPackages, isPresent, TO_ISOLATE } from './bootstrap/system.js';

const chromium = /^ID=ubuntu/m.test(readFileSync('/etc/os-release', 'utf8')) ? 'chromium-browser' : 'chromium';
const TO_TEST = {
  ...TO_ISOLATE,
  ...(!process.env.CHROMIUM && !isPresent('chromium') && { [chromium]: chromium }),
  '/usr/share/doc/postgresql': 'postgresql',
  '/usr/bin/git-lfs': 'git-lfs',
  '/usr/share/fonts/truetype/dejavu': 'fonts-dejavu-core',
  gh: 'gh',
  nginx: 'nginx-light',
  openssl: 'openssl',
  ps: 'procps',
  sudo: 'sudo',
  systemctl: 'systemd',
};
/** What the tests read, and what npm needs to reach its registry. */
const TEST_VARIABLES = /^(HOME|CI|CHROMIUM|NODE_EXTRA_CA_CERTS|npm_config_\w+|\w+_proxy)$/i;

await main(async () => {
  if (!canBeRoot())
    throw new Error('The tests create Linux accounts, and remove them again, so they need root or sudo.');
  await prepare();
  await ensureSystemPackages(TO_TEST);
  const agents = packagesStamp('e2e/agents');
  if (!agents.isFresh) {
    await step('Installing the agent CLIs', ['npm', 'ci', '--prefix', 'e2e/agents', '--ignore-scripts']);
    agents.save();
  }

  const sudo = [
    ...asRoot(Object.keys(process.env).filter((name) => TEST_VARIABLES.test(name))),
    'env',
    `PATH=${process.env.PATH}`,
  ];
  for (const suite of [
    ['vitest', 'run'],
    ['playwright', 'test'],
  ]) {
    const [program = '', ...args] = [...sudo, ...suite];
    if (spawnSync(program, args, { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
  }
});
