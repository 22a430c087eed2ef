import { baseName } from '../../shell/paths';
import { commandCheck } from '../check';
import { isEnvFile } from '../support/secrets';

export const sourceEnv = commandCheck('source-env', 'Loads a .env file into the shell', (command) => {
  if (!/^(?:source|\.|export)$/.test(command.name)) return false;
  const readers = new Set([command]);
  for (const { sources } of readers) for (const source of sources) readers.add(source);
  const loads = [...readers].some(({ args }) => args.some((arg) => !arg.includes('=') && isEnvFile(baseName(arg))));
  return loads && 'It hands every secret in the file to each later command.';
});
