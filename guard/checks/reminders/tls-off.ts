import { commandCheck } from '../check';
import { recogniser } from '../support/recogniser';

const skipsVerification = recogniser({
  tls: [
    'curl ... https://(?!localhost|127\\.).* -k|--insecure',
    'wget --no-check-certificate',
    'pip --trusted-host',
    'npm|yarn|pnpm config set strict-ssl false',
    'git config http.sslVerify false',
    'git http.sslVerify=false',
  ],
});

export const tlsOff = commandCheck(
  'tls-off',
  'Switches off certificate checks',
  (command) => skipsVerification(command) && 'It trusts whoever answers.',
);
