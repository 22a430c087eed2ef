// The policy's routes with 500 rules. Run `npm run build` first, as root.
import { TestConsole } from '@/e2e/support/console';
import { millisecondsOf, percentile, report, type Target } from './report';

const rules = Array.from({ length: 500 }, (_, n) => ({
  id: `rule-${n}`,
  match: 'commands',
  any: [String.raw`^tool${n} (?:deploy|publish)\b`],
  unless: ['--preview'],
  message: 'Releases are made by CI. Push a version tag instead.',
  meta: { title: `Releasing with tool ${n}`, why: 'A release cannot be taken back.' },
  examples: { should_fire: [`tool${n} deploy`], should_not_fire: [`tool${n} deploy --preview`] },
}));

async function measure(name: string, runs: number, work: (run: number) => unknown, target?: Target): Promise<void> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) times.push(await millisecondsOf(() => work(run)));
  report(`${name}, p50`, percentile(times, 50), 'ms');
  report(`${name}, p95`, percentile(times, 95), 'ms', target);
}

const app = await TestConsole.start();
try {
  const { get, put, post } = app.owner;
  const guardrails = { extends: ['recommended'], rules };
  const call = { tool: 'Bash', input: { command: 'cd app && tool499 deploy' } };
  await measure('Save 500 rules, running 1,000 examples', 20, (revision) =>
    put('/api/guardrails', { ...guardrails, revision }),
  );
  await measure('Test box on a draft of 500 rules', 20, () => post('/api/policy/try', { call, guardrails }));
  for (const route of ['/api/guardrails', '/api/policy/revisions', '/api/policy/catalog'])
    await measure(`GET ${route} with 500 rules`, 100, () => get(route), { atMost: 50 });
} finally {
  await app.remove();
}
