import type { Command } from '../../reader';
import { commandCheck } from '../check';
import { asGit } from '../support/git';

function skipsVerification(command: Command): boolean {
  return (
    command.does('skip-tls-checks') ||
    !!asGit(command)?.settings.some((setting) => /^http\.sslVerify=false$/i.test(setting))
  );
}

export const tlsOff = commandCheck(
  'tls-off',
  'Switches off certificate checks',
  (command) => skipsVerification(command) && 'It trusts whoever answers.',
);
