// Every pattern starts at a word's edge or has bounded repeats, so time is linear in the text.
// None swallows shell syntax: a mask must not hide a command from the person who approves it.
import { isRecord } from '../json';

export const MASK = '[redacted]';

/** Shorter known values, such as `1` or `true`, would mask ordinary text. */
export const MIN_KNOWN_LENGTH = 6;
const MAX_DEPTH = 64;

/** Secrets that show what they are. */
const TOKEN = new RegExp(
  String.raw`(?:(?<![\w-])|(?<=\\[nt]))(?:${[
    /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b/,
    /(?:sk|xai|pplx)-[\w-]{20,}/,
    /[sr]k_(?:live|test)_\w{16,}/,
    /(?:gh[pousr]|github_pat|npm|hf|gsk|whsec|shp(?:at|ca|pa|ss)|lin_api|ntn|do[opr]_v1|glsa|glc|sbp|vc[piark])_[A-Za-z0-9]\w{19,}/,
    /(?:gl(?:pat|rt|dt|ptt|cbt)-|agt_|dckr_pat_|figd_|ops_eyJ|pypi-AgE|GOCSPX-|AIza|ya29\.|hv[sbr]\.|AGE-SECRET-KEY-)[\w.-]{20,}/,
    /(?:xox[abeoprs]|xapp)-[\w-]{10,}/,
    /dapi[a-f0-9]{32}/,
    /SG\.[\w-]{16,}\.[\w-]{16,}/,
    /eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/,
  ]
    .map((pattern) => pattern.source)
    .join('|')})`,
  'g',
);

const LINE_BREAK = /(?:\s|\\[nr]){1,40}/.source;
const KEY_LINE = String.raw`[A-Za-z0-9+/=]{16,}|[A-Za-z-]{1,20}: [\w,.-]{1,100}|[A-Za-z0-9+/=]{1,15}(?=${LINE_BREAK}(?:=|-----END))`;
const PRIVATE_KEY = new RegExp(
  `-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:${LINE_BREAK}(?:${KEY_LINE})){0,1000}(?:${LINE_BREAK}-----END [A-Z ]{0,40}-----)?`,
  'g',
);

const SECRET_NAME =
  /(?:pass(?:word|wd|phrase)|[_-]p(?:ass|wd)|secret|token|credentials?|_auth|(?:api|access|account|private|secret|signing|encryption|master|license|auth)[_-]?key(?:_base)?)/
    .source;
/** Quoted or bare. A reference such as `$TOKEN` is no secret. */
const VALUE =
  /(?:(?<=')[^\s']{1,4096}(?=')|(?!\$[{(A-Z_]|\[redacted\])(?:(?<=")(?:(?!\$\()[^\s"`]){1,4096}?(?=\\?")|(?<=["'])\w[\w !#%*+,./:=?@^-]{0,200}(?=["'])|(?![={[])(?:(?!\$\()[^\s"'`;&|<>()\\]){1,4096}))/
    .source;
const QUOTE = /(?:\\?["'])?/.source;

/** What stands before a secret that only its place gives away. */
const LEADS = [
  String.raw`${SECRET_NAME}${QUOTE}(?:=|(?:[ \t]{1,8}(?::=|=>|=)|[ \t]{0,8}:)[ \t]{0,8})`,
  `(?:--[a-z-]{0,30}|aws_[a-z_]{0,20}|:_auth)${SECRET_NAME} {1,8}(?!-)`,
  String.raw`authorization${QUOTE}[:=] {0,8}${QUOTE}(?:(?:bearer|basic|token|apikey) {1,8}|(?!["'\\ ]|(?:bearer|basic|token|apikey) ))`,
  String.raw`\bbearer {1,8}(?=[\w.~+/=-]{12})`,
  String.raw`\b(?:password|identified by) {1,8}(?=')`,
  String.raw`\bcurl\b[^\n;|]{0,500}? (?:-u ?|--user[ =])${QUOTE}[^\s:]{0,100}:`,
  String.raw`\b(?:sshpass|(?:docker|podman|az|helm registry) login\b[^\n;|]{0,200}?) -p ?`,
  String.raw`\b(?:mysql|mariadb)[a-z]{0,10}\b[^\n;|]{0,200}? -p(?!\d{1,5}\b)`,
  String.raw`\bredis-cli\b[^\n;|]{0,200}? -a `,
  String.raw`hooks\.slack\.com/(?:services|workflows|triggers)/|discord\.com/api/webhooks/`,
  '[?&](?:sig|key|x-amz-signature)=',
];
const PLACED = new RegExp(`((?:${LEADS.join('|')})${QUOTE})${VALUE}`, 'gi');
/** In capitals only, since code is full of `sort_key=` and the like. */
const KEY_VARIABLE = new RegExp(`([A-Z\\d]_KEY=${QUOTE})${VALUE}`, 'g');
const URL_PASSWORD = /(:\/\/[^\s:/]{0,100}:)(?!\d+\/|\$[{A-Z_])[^\s"'`;|(@]{1,200}(?:@[^\s"'`;|(@/]{1,100}){0,3}(?=@)/g;
const COOKIE = /(\bcookie: {0,8})[\w.-]{1,100}=[\w.%+/=-]*(?:; ?[\w.-]{1,100}=[\w.%+/=-]*){0,50}/gi;
const SECRET_KEY = new RegExp(`(?:${SECRET_NAME}|^authorization|^cookie)$`, 'i');

/** Masks exactly these texts. Source code is full of what only looks like a secret. */
export function maskKnown(text: string, knownSecrets: readonly string[]): string {
  return knownSecrets
    .filter((secret) => secret.length >= MIN_KNOWN_LENGTH)
    .sort((a, b) => b.length - a.length)
    .reduce((masked, secret) => masked.replaceAll(secret, MASK), text);
}

/** Masks what looks like a secret, and every one of `knownSecrets`. */
export function redact(text: string, knownSecrets: readonly string[] = []): string {
  return maskKnown(text, knownSecrets)
    .replace(PRIVATE_KEY, MASK)
    .replace(TOKEN, MASK)
    .replace(URL_PASSWORD, `$1${MASK}`)
    .replace(COOKIE, `$1${MASK}`)
    .replace(KEY_VARIABLE, `$1${MASK}`)
    .replace(PLACED, `$1${MASK}`);
}

/** Redacts every text in a JSON value, and masks whole what is filed under a key such as `password`. */
export function redactDeep<Value>(value: Value, knownSecrets: readonly string[] = []): Value {
  function visit(node: unknown, depth: number): unknown {
    if (typeof node === 'string') return redact(node, knownSecrets);
    if (depth > MAX_DEPTH) return '[nested too deeply]';
    if (Array.isArray(node)) return node.map((item) => visit(item, depth + 1));
    if (!isRecord(node)) return node;
    return Object.fromEntries(
      Object.entries(node).map(([key, item]) => [
        redact(key, knownSecrets),
        typeof item === 'string' && SECRET_KEY.test(key) ? MASK : visit(item, depth + 1),
      ]),
    );
  }
  return visit(value, 0) as Value;
}

/** Reading this far past the cut lets a secret that straddles it be recognised. */
const PREVIEW_MARGIN = 8192;

/** The redacted start of a text, in time that does not grow with the text. */
export function preview(text: string, length: number, knownSecrets: readonly string[] = []): string {
  const redacted = redact(text.slice(0, length + PREVIEW_MARGIN), knownSecrets);
  return redacted.length > length ? `${redacted.slice(0, length - 1).toWellFormed()}…` : redacted;
}
