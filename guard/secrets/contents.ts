// The secrets inside a secret file or variable. A file is seldom printed whole, and a password leaves its URL.
import { unescape as percentDecode } from 'node:querystring';
import { guessValue, isWellKnown } from './guess';
import { isSecretField } from './names';
import { settingsIn } from './settings';
import { tokensIn } from './shapes';

export interface FoundSecret {
  text: string;
  /** Its name inside a file. */
  setting?: string;
  /** A few words with no sign of being a secret, which honest code may well hold too. */
  doubtful?: boolean;
}

const URL_PASSWORD = /:\/\/[^\s:/]{0,200}:([^\s/]{1,500})@/g;
/** In a connection string, a query, a command line or a YAML map on one line. */
const INLINE_PAIR = /(?<![\w.-])([\w.-]{1,100})(?:=|: )(?=([^\s;&,"'{}<]{1,500})(?:[\s;&,"}<]|'(?!\w)|$))/g;
/** A line of a private key, or of a list of tokens or of `user:hash`. It is no markup, code or assignment. */
const KEY_LINE = /^[ \t]*(?![#;[{]|[A-Z_\d]+=$)([^\s="'`(<>]{11,}[^\s="'`(<>:;,{[]={0,2})[ \t\r"']*$/gm;
/** In a file of one line, anything else is the secret itself. */
const STRUCTURED_LINE = /^[\w./:@-]+ ?(?:=[^=]|: )|^[{<#]|^(?:machine|export) |^[^:]+:(?:\d+|\*):/;
const ONE_WORD = /^[a-z]{1,15}$/i;
const MAX_DOUBTFUL_LENGTH = 15;

export function secretsInVariable(name: string, value: string): FoundSecret[] {
  const isDocument = /^[{[<]|\n/.test(value);
  return [{ text: value }, ...(isDocument ? secretsInFile(name, value) : embeddedIn(value))];
}

export function secretsInFile(file: string, content: string): FoundSecret[] {
  const settings = settingsIn(file, content);
  const named = settings.flatMap(([setting, text]): FoundSecret[] => {
    const guess = guessValue(setting, text);
    if (guess === 'plain' || (guess === 'unsure' && ONE_WORD.test(text))) return [];
    if (guess === 'unsure') return [{ text, setting, doubtful: text.length <= MAX_DOUBTFUL_LENGTH }];
    const inside = [...embeddedIn(text), ...keyLinesIn(text), ...decodedLogin(text)];
    return [{ text }, ...inside].map((found) => ({ ...found, setting }));
  });
  const whole = content.trim();
  const isOnlyASecret = !whole.includes('\n') && !STRUCTURED_LINE.test(whole) && !isWellKnown(whole);
  return [...named, ...embeddedIn(content), ...keyLinesIn(content), ...(isOnlyASecret ? [{ text: whole }] : [])];
}

function embeddedIn(text: string): FoundSecret[] {
  const passwords = [...text.matchAll(URL_PASSWORD)].map(([, password = '']) => password);
  const fields = [...text.matchAll(INLINE_PAIR)].flatMap(([, name = '', value = '']) =>
    isSecretField(name) && !/^[$[]|[([]$|\benv\b/i.test(value) ? [value] : [],
  );
  return [...passwords, ...fields, ...tokensIn(text)]
    .flatMap((secret) => [secret, percentDecode(secret)])
    .filter((secret) => !isWellKnown(secret))
    .map((secret) => ({ text: secret }));
}

function keyLinesIn(text: string): FoundSecret[] {
  return [...text.matchAll(KEY_LINE)]
    .map(([, line = '']) => ({ text: line }))
    .filter(({ text: line }) => guessValue('', line) === 'secret');
}

/** npm, Docker and Kubernetes keep `password` or `user:password` in base64. */
function decodedLogin(text: string): FoundSecret[] {
  const decoded = /^[A-Za-z\d+/]{8,400}={0,2}$/.test(text) ? Buffer.from(text, 'base64').toString('latin1') : '';
  if (!/^[ -~]+\n?$/.test(decoded)) return [];
  const readings = [decoded, decoded.slice(decoded.indexOf(':') + 1)].map((reading) => reading.trimEnd());
  return readings.filter((reading) => !isWellKnown(reading)).map((reading) => ({ text: reading }));
}
