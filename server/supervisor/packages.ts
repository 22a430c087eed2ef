import { Mutex } from 'async-mutex';
import { APT_GET, aptVariables, FINISH_INSTALLS } from '../apt';
import { ROOT_ENVIRONMENT } from '../protocol/drop';
import type { OperationInput, OperationResults } from '../protocol/supervisor';
import { run } from '../run';
import { runAsRoot } from './host';

const aptLock = new Mutex();

export function installPackages({
  names,
}: OperationInput<'installPackages'>): Promise<OperationResults['installPackages']> {
  return aptLock.runExclusive(async () => {
    const env = { ...aptVariables(), ...ROOT_ENVIRONMENT };
    // No time limit, since killing dpkg halfway would leave the machine's packages broken.
    const install = (): Promise<string> =>
      run([...APT_GET, 'install', '--no-remove', '--no-install-recommends', '--', ...names], { env, timeoutMs: 0 });
    await install().catch(async () => {
      // The usual causes are an install that was cut short, and old package lists. The second try names any other.
      await run(FINISH_INSTALLS, { env, timeoutMs: 0 }).catch(() => '');
      await run([...APT_GET, 'update'], { env }).catch(() => '');
      await install();
    });
    const versions = await Promise.all(
      names.map((name) => runAsRoot('dpkg-query', '--show', '--showformat=${Version}', name).catch(() => '')),
    );
    return { versions: names.map((name, index) => `${name} ${versions[index]}`.trim()) };
  });
}
