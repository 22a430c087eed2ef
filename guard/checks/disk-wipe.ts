import type { Command, Value } from '../reader';
import type { Finding } from '../types';
import { defineCheck, NO_OPTIONS, pathOf } from './check';

const DISK =
  /^\/dev\/(?!(?:null|zero|full|u?random|std\w+|tty\w*|console|kmsg|ptmx)$|(?:fd|pts|shm|tcp|udp|mqueue|serial)\/)/;

function wipesDisk(command: Command): boolean {
  // On an image file, a tool that erases a device harms nothing.
  return command.does('erase-volume') || (command.does('erase-device') && command.args.some(isDisk));
}

function isDisk(path: Value): boolean {
  return path.matches(DISK) || (!path.isKnown && /^\$\W?\w*(?:disk|dev|drive|part)/i.test(path.text));
}

export const diskWipe = defineCheck({
  id: 'disk-wipe',
  title: 'Formats or overwrites a disk',
  options: NO_OPTIONS,
  inspect({ commands, effects }): Finding[] {
    const findings = commands.filter(wipesDisk).map(({ text }) => ({ subject: text, detail: 'It erases a disk.' }));
    for (const effect of effects) {
      if (effect.kind !== 'write' || !(effect.command?.name === 'dd' ? isDisk(effect.path) : effect.path.matches(DISK)))
        continue;
      findings.push({ subject: pathOf(effect), detail: `It overwrites the device ${pathOf(effect)}.` });
    }
    return findings;
  },
});
