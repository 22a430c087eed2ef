import type { Command } from '../reader';
import type { Finding } from '../types';
import { defineCheck, NO_OPTIONS, pathOf } from './check';
import { reachOf, reachOfEffect } from './support/installs';

const HARMLESS_OPTION = /^(?:-[yq]+|--yes|--assume-yes|--quiet|--no-install-(?:recommends|suggests))$/;
/** Debian's rule for names. To apt, a final `-` means "remove" and `.deb` a file. */
const PACKAGE_NAME = /^(?!.*(?:-|\.deb)$)[a-z0-9][a-z0-9+.-]{1,99}$/;

/** The packages of a plain `apt install`, which the supervisor can do on the agent's behalf. */
function plainAptPackages({ name, args, via }: Command): string[] | undefined {
  if ((name !== 'apt' && name !== 'apt-get') || via.some((wrapper) => !/^(?:sudo|env|bash|sh|timeout)$/.test(wrapper)))
    return undefined;
  const [verb, ...packages] = args.map((arg) => arg.fill()).filter((arg) => !HARMLESS_OPTION.test(arg));
  return verb === 'install' && packages.length > 0 && packages.every((each) => PACKAGE_NAME.test(each))
    ? packages
    : undefined;
}

export const systemInstall = defineCheck({
  id: 'system-install',
  title: 'Installs, upgrades or removes software for the whole machine',
  options: NO_OPTIONS,
  inspect({ commands, effects }, _options, world): Finding[] {
    const findings: Finding[] = [];
    for (const command of commands) {
      if (command.remote || reachOf(command, world) !== 'system') continue;
      const aptPackages = plainAptPackages(command);
      const detail = aptPackages
        ? `It installs ${aptPackages.join(', ')} for the whole machine.`
        : "It changes the whole machine's software.";
      findings.push({ subject: command.text, detail, systemChange: aptPackages ? { aptPackages } : {} });
    }
    for (const effect of effects) {
      if (reachOfEffect(effect, world) !== 'system') continue;
      const detail = `It changes ${pathOf(effect)}, among the whole machine's software.`;
      findings.push({ subject: pathOf(effect), detail, systemChange: {} });
    }
    return findings;
  },
});
