import { posix } from 'node:path';
import type { Effect, Reading } from '../reader';
import { keyLikeWords, secretValues } from '../secrets/key-like';
import { baseName, isWithin } from '../shell/paths';
import type { Finding } from '../types';
import type { World } from '../world';
import { defineCheck } from './check';
import { CHECKPOINT_OPTIONS, withCheckpoint } from './support/checkpoint-option';
import { lostFiles } from './support/lost-files';

/** Beside the file, these may hold the same values: as placeholders, or as a spare copy. */
const NEIGHBOURS = ['.env.example', '.env.sample', '.env.template', '.env', '.env.local'];

export const secretLoss = defineCheck({
  id: 'secret-loss',
  title: 'Deletes or writes over the only copy of a secret, in a .env file, a key or a credential',
  options: CHECKPOINT_OPTIONS,
  inspect(reading, { checkpoint }, world): Finding[] {
    const findings: Finding[] = [];
    const lost = lostFiles(reading, world);
    for (const [file, effect] of lost) {
      const text = world.readText(file);
      if (text !== undefined && areKept(secretValues(file, text), file, lost, reading, world)) continue;
      const name = isWithin(file, world.workspace) ? posix.relative(world.workspace, file) : file;
      const act = `It ${effect.kind === 'delete' ? 'deletes' : 'writes over'} ${name}`;
      const harm = text ? 'whose secrets git cannot bring back' : 'and the guard could not see what would be lost';
      const finding = { subject: file, detail: `${act}, ${harm}.`, situational: true };
      findings.push(world.kindOf(file) === 'file' ? { ...finding, loses: [world.realPath(file)] } : finding);
    }
    return withCheckpoint(findings, checkpoint);
  },
});

/** Whether each value is also in the file's new text, in the last commit, or in a file that stays. */
function areKept(values: string[], file: string, lost: Map<string, Effect>, reading: Reading, world: World): boolean {
  if (values.length === 0) return true;
  const folder = posix.dirname(file);
  const others = [
    ...NEIGHBOURS.map((name) => `${folder}/${name}`),
    ...[`${file}.example`, `${file}.bak`, `${world.workspace}/.env`, lost.get(file)?.counterpart?.text ?? file],
  ];
  const texts = [
    ...others.filter((other) => !lost.has(other)).map(world.readText),
    reading.written.get(file)?.fill() ?? reading.call.input.content,
    reading.git(folder, ['cat-file', 'blob', `HEAD:./${baseName(file)}`]),
  ];
  const kept = new Set(texts.flatMap((text) => (typeof text === 'string' ? keyLikeWords(text) : [])));
  return values.every((value) => kept.has(value));
}
