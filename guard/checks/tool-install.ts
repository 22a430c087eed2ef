import type { Finding } from '../types';
import { defineCheck, NO_OPTIONS, pathOf } from './check';
import { reachOf, reachOfEffect } from './support/installs';

export const toolInstall = defineCheck({
  id: 'tool-install',
  title: 'Installs, upgrades or removes a tool for the whole account',
  options: NO_OPTIONS,
  inspect({ commands, effects }, _options, world): Finding[] {
    const findings: Finding[] = [];
    for (const command of commands) {
      // What is done on another host is no change to this machine.
      const reach = reachOf(command, world);
      if (reach === 'account' || (reach && command.remote)) {
        const where = command.remote ? `on ${command.remote.name}` : 'of the whole account';
        findings.push({ subject: command.text, detail: `It changes the tools ${where}.` });
      }
    }
    for (const effect of effects) {
      if (reachOfEffect(effect, world) !== 'account') continue;
      findings.push({ subject: pathOf(effect), detail: `It changes ${pathOf(effect)}, among the account's tools.` });
    }
    return findings;
  },
});
