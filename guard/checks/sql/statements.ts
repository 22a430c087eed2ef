import type { Dialect } from '../../programs/program';

export interface Statement {
  text: string;
  /** Upper case, without comments, and with every quoted string and name emptied. */
  bare: string;
  /** A command of the client, such as `\dt` or `.tables`, which never reaches the server. */
  isMeta: boolean;
}

const STANDARD = String.raw`\b[Ee]'(?:[^'\\]+|\\[^])*'?|'[^']*'?|"[^"]*"?|--.*|/\*[^]*?(?:\*/|$)|(?<![\w$])(\$(?:[A-Za-z_]\w{0,62})?\$)[^]*?(?:\1|$)|\\.*|;`;
/** Here a backslash escapes a quote, `--` needs a space, and a comment that starts with `!` is run. */
const MYSQL = String.raw`'(?:[^'\\]+|\\[^])*'?|"(?:[^"\\]+|\\[^])*"?|\x60[^\x60]*\x60?|(?:--(?=\s|$)|#).*|/\*(?!M?!)[^]*?(?:\*/|$)|\\.|;`;
const DOT_COMMANDS = String.raw`(?<![^\n])[ \t]{0,20}\.[a-z].*|\x60[^\x60]*\x60?`;

/** Splits a client's input as the client would. */
export function splitStatements(sql: string, dialect: Dialect): Statement[] {
  const hasDotCommands = dialect === 'sqlite' || dialect === 'duckdb';
  const special = new RegExp(
    dialect === 'mysql' ? MYSQL : hasDotCommands ? `${STANDARD}|${DOT_COMMANDS}` : STANDARD,
    'g',
  );
  const statements: Statement[] = [];
  let start = 0;
  let copied = 0;
  let bare = '';
  const finish = (end: number): void => {
    if (bare.trim()) statements.push({ text: sql.slice(start, end), bare: bare.trim().toUpperCase(), isMeta: false });
    bare = '';
  };
  for (const { 0: token, index } of sql.matchAll(special)) {
    bare += sql.slice(copied, index);
    copied = index + token.length;
    if (/^\s*[;\\.]/.test(token)) {
      finish(index);
      start = copied;
      if (token !== ';') statements.push({ text: token.trim(), bare: token.trim().toUpperCase(), isMeta: true });
    } else bare += /^[-#/]/.test(token) ? ' ' : "''";
  }
  bare += sql.slice(copied);
  finish(sql.length);
  return statements;
}
