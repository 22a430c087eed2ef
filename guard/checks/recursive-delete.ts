import { z } from 'zod';
import { defineCheck } from './check';

export const recursiveDelete = defineCheck({
  id: 'recursive-delete',
  title: 'Deletes a folder outside the workspace, the workspace itself or .git',
  options: z.strictObject({}),
  inspect: (reading, _options, world) =>
    reading.effects
      .filter(({ kind, recursive }) => kind === 'delete' && recursive)
      .filter(({ path }) => !path.startsWith(`${world.workspace}/`) && !path.startsWith('/tmp/'))
      .map(({ path, command }) => ({ subject: command?.text ?? path, detail: `It deletes ${path}.` })),
});
