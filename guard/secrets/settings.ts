// Reads the names and values out of a settings file. A name says little about a file's format, and one format often
// holds another, so every reader is tried on every file. What they find too much is told apart afterwards.
import { isSourceCode } from './files';
import { hintsAtSecret, namesSetting } from './names';

export type Setting = [name: string, value: string];

const NAME = /(?<![\w.-])([A-Za-z_][\w.-]{0,100})/.source;
const QUOTED = /("""[^"]{1,8000}"""|'''[^']{1,8000}'''|"(?:[^"\\\n]|\\.){0,8000}"|'(?:[^'\\\n]|'\\''|''|\\.){0,8000}')/
  .source;
const PGPASS_LINE = /^(?:[^\s:\\#=]|\\.)+:(?:\d+|\*):(?:(?:[^:\\\n]|\\.)+:){2}(.+)$/gm;

/** Each finds a name, and then a value as it is written. */
const PAIRS = [
  // JSON, TOML, HCL, XML attributes and source code: `"password": "x"`, `$db['password'] = 'x'`
  String.raw`${NAME}["']?\]?(?:: ?str(?:ing)?)?[ \t]{0,80}(?:=>|:=|=|:)\s{0,80}${QUOTED}`,
  // `define('DB_PASSWORD', 'x')`, and a default as in `getenv('DB_PASSWORD') ?: 'x'`
  String.raw`\(\s{0,80}["']${NAME}["']\s{0,80}(?:,|\) ?\?[:?])\s{0,80}${QUOTED}`,
  // `<password>x</password>`
  String.raw`<${NAME}(?: [^<>]{0,500})?>\s{0,200}(<!\[CDATA\[.{0,8000}?\]\]>|[^<\s][^<]{0,8000})\s{0,200}</`,
].map((source) => new RegExp(source, 'g'));

/** The name is itself a value here, so what these match is kept from the other readers. */
const ENTRIES = [
  // `<add key="Password" value="x"/>`, `<entry key="password">x</entry>`
  String.raw`\b(?:name|key)=["']${NAME}["'](?:\s{1,80}value=(?=["'])|>(?!["'\s]))("[^"]{1,8000}"|'[^']{1,8000}'|[^<\n]{1,8000})`,
  // `<key>Password</key><string>x</string>`
  String.raw`<(?:name|key)>${NAME}</\w{1,4}>\s{0,200}<(?:value|string)>([^<]{1,8000})`,
  // `name: PASSWORD` and then `value: x`
  String.raw`\b(?:name|key)"?: ?["']?${NAME}["']?,?\s{1,80}"?value"?: ?(${QUOTED}|.{1,8000})`,
].map((source) => new RegExp(source, 'g'));

const XML_NAMESPACE = /\b(?:xmlns|xsi)(?::\w{1,50})?="[^"]{0,1000}"/g;

/** .env, ini, properties, YAML and .npmrc. It may be commented out, if it is no sentence. */
const ASSIGNMENT =
  /^[ \t]*(?:[#;] ?(?=[\w.-]{1,100}(?:=| ?[=:] \S+$)))?(?:- +)?(?:export +)?["']?([\w./@-][\w./:@-]{0,200}?)["']?[ \t]*(?:=|:(?=\s))(.*)$/gm;
/** `requirepass x` in redis.conf, `password 'x'` in Gradle, `password:x` in properties. */
const DIRECTIVE = /^[ \t]*([\w.-]{1,100})(?:[ \t]+|:)("(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^\s=:]\S*?);?[ \t]*$/gm;
const NETRC_PASSWORD = /(?<!\S)(password|account)\s+("(?:[^"\\\n]|\\.)*"|\S+)/g;
/** PgBouncer's `"user" "password"`. */
const USER_LIST_LINE = /^"[^"\n]+" +("(?:[^"\n]|"")+")/gm;
/** A YAML block or list: the lines that are indented below a name. */
const BLOCK = /^( *)([\w.-]{1,100}): *(?:[|>][-+]?)? *\n((?:\1(?: |- ).*\n?){1,200})/gm;
const ARRAY = new RegExp(String.raw`${NAME}["']? {0,8}(?:=>|[=:]) {0,8}\[([^\]{]{1,8000})\]`, 'g');
const OBJECT = new RegExp(String.raw`${NAME}["']? {0,8}[=:] {0,8}\{([^{}]{1,8000})\}`, 'g');
/** A map of this name holds secrets under the names of their users. */
const SECRET_GROUP = /(?:passwords|secrets|tokens|api_?keys)$/i;

export function settingsIn(file: string, content: string): Setting[] {
  const whole = content.replace(/^\uFEFF|\r(?=\n)/g, '');
  const text = [...ENTRIES, XML_NAMESPACE].reduce((rest, pattern) => rest.replace(pattern, ''), whole);
  const written: Setting[] = [
    ...ENTRIES.flatMap((pattern) => pairsIn(whole, pattern)),
    ...PAIRS.flatMap((pattern) => pairsIn(text, pattern)),
    ...(isSourceCode(file) ? [] : assignmentsIn(text.replace(PGPASS_LINE, ''))),
    ...[...pairsIn(text, DIRECTIVE), ...listedIn(text)].filter(([name]) => hintsAtSecret(name)),
    ...(/^[ \t]*(?:machine\s|default\s+login\s)/m.test(text) ? pairsIn(text, NETRC_PASSWORD).map(asPassword) : []),
    ...[PGPASS_LINE, USER_LIST_LINE].flatMap((pattern) => pairsIn(text, pattern).map(asPassword)),
  ];
  return written.flatMap(([name, value]) => readingsOf(value.trim()).map((reading): Setting => [name, reading]));
}

function pairsIn(text: string, pattern: RegExp): Setting[] {
  return [...text.matchAll(pattern)].map((match) => [match[1] ?? '', match[2] ?? match[1] ?? '']);
}

function asPassword([, value]: Setting): Setting {
  return ['password', value];
}

function membersOf(group: Setting[]): Setting[] {
  return group.filter(([name]) => !namesSetting(name)).map(asPassword);
}

/** What follows ` #` is a comment in some formats and part of the value in others, so both are taken. */
function assignmentsIn(text: string): Setting[] {
  return pairsIn(text, ASSIGNMENT).flatMap(([name, rest]): Setting[] => {
    const value = rest.trim().replace(/^&[a-z_]+(?: +|$)/, '');
    const quoted = /^(".*?"|'.*?')[,;]?(?:\s+[#;].*|\s*\/?>)?$/.exec(value)?.[1];
    if (quoted) return [[name, quoted]];
    if (/^[[{].*[\]}],?$/.test(value) && /[:,"']/.test(value)) return [];
    const [bare = ''] = value.split(/\s[#;]/, 1);
    return (hintsAtSecret(name) ? [bare, value] : [bare]).map((reading) => [name, reading]);
  });
}

function listedIn(text: string): Setting[] {
  const blocks = [...text.matchAll(BLOCK)].flatMap(([block, , name = '', body = '']): Setting[] => {
    const isText = /^[^\n]*[|>]/.test(block);
    const lines = body.split('\n').map((line) => line.replace(/^ *(?:- )?/, ''));
    const isMap = !isText && lines.some((line) => /^[\w.-]+:(?: |$)/.test(line));
    if (isMap) return [...listedIn(body), ...(SECRET_GROUP.test(name) ? membersOf(assignmentsIn(body)) : [])];
    return lines.filter((line) => isText || line[0] !== '#').map((line) => [name, line]);
  });
  const arrays = pairsIn(text, ARRAY).flatMap(([name, items]) =>
    (items.match(new RegExp(QUOTED, 'g')) ?? []).map((item): Setting => [name, item]),
  );
  const objects = pairsIn(text, OBJECT)
    .filter(([name]) => SECRET_GROUP.test(name))
    .flatMap(([, body]) => membersOf(PAIRS.flatMap((pattern) => pairsIn(body, pattern))));
  return [...blocks, ...arrays, ...objects];
}

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** Formats differ on what is an escape, so a value is taken as it is written and as each kind would read it. */
function readingsOf(written: string): string[] {
  const inner = /^(?:("""|'''|["'`])(.*)\1|<!\[CDATA\[(.*)\]\]>)$/s.exec(written);
  const value = (inner?.[2] ?? inner?.[3] ?? written).replace(/^\n|\n$/g, '');
  const readings = [
    value,
    value.replace(/'\\''|'"'"'|''/g, "'").replaceAll('""', '"'),
    value.replace(/\\(?:u([\da-fA-F]{4})|(.))/g, (_, code?: string, escaped: string = '') =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[escaped] ?? escaped),
    ),
    value.replace(/&(?:#(x[\da-fA-F]{1,4}|\d{1,5})|([a-z]{2,4}));/g, (whole, code?: string, name: string = '') =>
      code ? String.fromCharCode(Number(`0${code}`)) : (ENTITIES[name] ?? whole),
    ),
  ];
  return [...new Set(readings)].filter(Boolean);
}
