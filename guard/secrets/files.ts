// The files in which secrets are kept, by their name and place.
import { LOGIN_FILES } from '@/common/agents';
import type { Value } from '../reader';
import { baseName, hasWildcard, isWithin, matcher } from '../shell/paths';
import { wordsOf } from '../tables';

const TEMPLATE = /(?:^|[._-])(?:example|sample|template|tmpl|tpl|dist|defaults?|schema|stub|j2|enc|gpg|age)(?:\.|$)/i;
const SOURCE_CODE = /\.(?:[cm]?[jt]sx?|py|php|rb|go|rs|md|rst|html|pub)$/;
const ENV_FILE = /^\.env(?:rc|[._-].*)?$|^[^.].*\.env$|^\.dev\.vars$/;
const KEY_FILE = /^id_(?:rsa|dsa|ecdsa|ed25519)|^ssh_host_\w+_key$|\.(?:key|p12|pfx|ppk|jks|keystore)$|\.pem$/;
const PUBLIC_PEM = /cert|chain|pub|\bca\b|crt|csr|bundle|dhparam|root/i;
const CREDENTIAL_FILE =
  /^(?:\.netrc|\.pgpass|\.git-credentials|\.pypirc|\.my\.cnf|\.vault-token|\.s3cfg|\.?credentials\.json|application_default_credentials\.json|service[-_]?account.*\.json|client_secret.*\.json|secrets\.(?:ya?ml|json|toml)|kubeconfig)$/;
const TEST_DATA = /\/(?:fixtures?|testdata|templates|__fixtures__|node_modules|site-packages)\//;
const HARMLESS_IN_SSH = /\.pub$|^(?:config|known_hosts|authorized_keys|allowed_signers)/;

/** Credentials that are known by their place below a home folder. */
const IN_HOME = `.ssh/id_ed25519 .ssh/id_rsa .aws/credentials .aws/sso/cache .aws/cli/cache .config/gcloud/credentials.db
  .config/gcloud/access_tokens.db .config/gcloud/legacy_credentials .azure/msal_token_cache.json .azure/accessTokens.json
  .kube/config .docker/config.json .config/gh/hosts.yml .config/glab-cli/config.yml .config/hub .npmrc .netrc .pgpass
  .git-credentials .cargo/credentials .cargo/credentials.toml .gem/credentials .terraform.d/credentials.tfrc.json
  .gnupg/private-keys-v1.d .gnupg/secring.gpg .password-store ${LOGIN_FILES.join(' ')}
  .config/rclone/rclone.conf .config/doctl/config.yaml .fly/config.yml .config/sops/age/keys.txt
  .gemini/gemini-credentials.json .gemini/mcp-oauth-tokens.json
  .cache/huggingface/token .composer/auth.json .config/composer/auth.json`;
const CREDENTIAL_FOLDERS = '.ssh .aws .aws/sso .config/gcloud .azure .kube .docker .config/gh .gnupg';
const SYSTEM = /^\/etc\/g?shadow-?$|^\/proc\/[^/]+\/environ$|^\/(?:var\/)?run\/secrets\/./;

/** `account` secrets open doors beyond the project, so even a copy of one is a leak. */
export type Secret = 'project' | 'account';

/** Whether a path, or a pattern, names a file of secrets. */
export function secretAt(
  { path: given, recursive }: { path: Value | string; recursive?: boolean },
  home: string,
): Secret | undefined {
  const path = typeof given === 'string' ? given : given.fill('\0');
  const name = baseName(path);
  const inHome = isWithin(path, home)
    ? path.slice(home.length + 1)
    : /^(?:~|\0|\/root|\/(?:home|Users)\/[^/]+)\/(.*)/.exec(path)?.[1];
  if (inHome?.[0] === '.' && isAccountSecret(inHome, !!recursive)) return 'account';
  if (SYSTEM.test(path)) return 'account';
  if (name.length > 255 || !(isSecretName(name) || matchesSecretName(name))) return undefined;
  return TEST_DATA.test(path) ? undefined : 'project';
}

function isAccountSecret(path: string, recursive: boolean): boolean {
  if (path.startsWith('.ssh/')) return !HARMLESS_IN_SSH.test(baseName(path));
  if (recursive && wordsOf(CREDENTIAL_FOLDERS).has(path)) return true;
  const matches = matcher(path);
  return [...wordsOf(IN_HOME)].some((file) => isWithin(path, file) || matches(file));
}

export function isSourceCode(name: string): boolean {
  return SOURCE_CODE.test(name);
}

export function isEnvFile(name: string): boolean {
  return ENV_FILE.test(name) && !TEMPLATE.test(name) && !SOURCE_CODE.test(name);
}

function isSecretName(name: string): boolean {
  if (!ENV_FILE.test(name) && !KEY_FILE.test(name) && !CREDENTIAL_FILE.test(name)) return false;
  return (
    !TEMPLATE.test(name) &&
    !SOURCE_CODE.test(name) &&
    !(/\.(?:pem|key)$/.test(name) && PUBLIC_PEM.test(name) && !/priv|[-_.]key\./.test(name))
  );
}

function matchesSecretName(pattern: string): boolean {
  if (!hasWildcard(pattern) || !/^\.|env|id_/.test(pattern)) return false;
  // `find -name` and search tools match a leading dot with `*`.
  return ['.env', '.env.local', 'id_rsa', 'id_ed25519'].some(matcher(pattern.replace(/^\*\.?env/, '.env')));
}
