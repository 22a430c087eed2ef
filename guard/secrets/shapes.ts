// What a secret looks like, by itself or by what stands before it.
// Every pattern starts at a word's edge or has bounded repeats, so time is linear in the text.
// None swallows shell syntax: a mask must not hide a command from the person who approves it.
import { SECRET_ENDING } from './names';

export const MASK = '[redacted]';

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

const SECRET_NAME = `(?:${SECRET_ENDING}|_auth)`;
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
const KEY_VARIABLE = new RegExp(`([A-Z\\d]_(?:KEY|PAT)=${QUOTE})${VALUE}`, 'g');
const URL_PASSWORD = /(:\/\/[^\s:/]{0,100}:)(?!\d+\/|\$[{A-Z_])[^\s"'`;|(@]{1,200}(?:@[^\s"'`;|(@/]{1,100}){0,3}(?=@)/g;
const COOKIE = /(\bcookie: {0,8})[\w.-]{1,100}=[\w.%+/=-]*(?:; ?[\w.-]{1,100}=[\w.%+/=-]*){0,50}/gi;

/** Words joined as in a branch or a variable, which only start as a token does: `npm_config_ignore_scripts`. */
const IDENTIFIER = /^[a-z]+(?:[_-][a-z]{1,15}\d{0,2}){2,}$/;

export function maskShapes(text: string): string {
  return text
    .replace(PRIVATE_KEY, MASK)
    .replace(TOKEN, MASK)
    .replace(URL_PASSWORD, `$1${MASK}`)
    .replace(COOKIE, `$1${MASK}`)
    .replace(KEY_VARIABLE, `$1${MASK}`)
    .replace(PLACED, `$1${MASK}`);
}

export function holdsSecretShape(text: string): boolean {
  return maskShapes(text) !== text;
}

export function privateKeysIn(text: string): string[] {
  // A header with no key below it is code that handles keys.
  return (text.match(PRIVATE_KEY) ?? []).filter((key) => key.length > 100);
}

/** The keys and tokens in a text that their issuer's prefix gives away. */
export function tokensIn(text: string): string[] {
  return (text.match(TOKEN) ?? []).filter((token) => !IDENTIFIER.test(token));
}
