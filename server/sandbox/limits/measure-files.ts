import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { ROOT_ENVIRONMENT } from '../../protocol/drop';

/** The bytes of disk that these folders take. Files that vanish meanwhile make `du` fail, but not its total. */
export async function measureFiles(folders: string[]): Promise<number> {
  const du = spawn('nice', ['du', '--summarize', '--total', '--one-file-system', '--block-size=1', '--files0-from=-'], {
    env: ROOT_ENVIRONMENT as unknown as NodeJS.ProcessEnv,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  du.stdin?.on('error', () => du.stdin.destroy()).end(folders.join('\0'));
  await once(du, 'spawn');
  const bytes = /(\d+)\ttotal\n$/.exec(await text(du.stdout))?.[1];
  if (!bytes) throw new Error('du gave no total.');
  return Number(bytes);
}
