import { posix } from 'node:path';
import { expandHome } from './paths';
import type { Shell } from './state';
import { unknown } from './unknown';
import { lookUp } from './words';

/** A string, a list of them, or undefined for anything that is not obvious. */
export type Value = string | string[] | undefined;

const DEEPEST = 8;

/** Works out the obvious values in Python, JavaScript, Ruby, Perl and PHP: literals, joins and well-known folders. */
export class Expressions {
  at = 0;
  readonly variables = new Map<string, Value>();

  constructor(
    private readonly tokens: string[],
    private readonly shell: Shell,
  ) {}

  /** The values up to the closing bracket, starting just after the opening one. */
  list(depth = 0): Value[] {
    const values: Value[] = [];
    while (this.at < this.tokens.length && values.length < 50) {
      if (this.take(')') || this.take(']')) break;
      if (this.tokens[this.at + 1] === '=') this.at += 2;
      const value = this.value(depth + 1);
      const ended = /^[,)\];\n]$/.test(this.tokens[this.at] ?? ')');
      values.push(ended ? value : undefined);
      if (!ended) break;
      this.take(',');
    }
    return values;
  }

  value(depth = 0): Value {
    if (depth > DEEPEST) return undefined;
    let value = this.term(depth);
    for (let operator = this.tokens[this.at]; operator === '+' || operator === '/'; operator = this.tokens[this.at]) {
      this.at++;
      const next = this.term(depth);
      value = typeof value === 'string' ? `${value}${operator === '/' ? '/' : ''}${text(next)}` : undefined;
      this.shell.trace.spend('expansion', value?.length ?? 1);
    }
    return value;
  }

  private take(token: string): boolean {
    const found = this.tokens[this.at] === token;
    if (found) this.at++;
    return found;
  }

  private term(depth: number): Value {
    this.shell.trace.spend('expansion', 10);
    const token = this.tokens[this.at++] ?? '';
    if (token === '[') return this.list(depth).map(text);
    let value: Value;
    let name = '';
    if (isString(token)) value = this.literal(token);
    else if (token === '(') value = this.group(depth);
    else if (/^[\w$]/.test(token)) [name, value] = [token, this.named(token)];
    else return undefined;

    for (;;) {
      if (this.take('(') || this.take('[')) value = this.call(name, value, this.list(depth));
      else if (this.take('.')) {
        const member = this.tokens[this.at++] ?? '';
        name = `${name.slice(-40)}.${member}`;
        if (member === 'parent' && typeof value === 'string') value = posix.join(value, '..');
        else if (name === 'Dir.home') value = this.shell.home;
        else if (/env\.\w+$/.test(name)) value = this.environment(member);
      } else return value;
    }
  }

  /** A value in brackets, or a tuple. */
  private group(depth: number): Value {
    const items = this.list(depth);
    return items.length > 1 ? items.map(text) : items[0];
  }

  private named(name: string): Value {
    return /^\d+$/.test(name) ? name : this.variables.get(name);
  }

  private environment(name: Value): Value {
    return typeof name === 'string' ? (lookUp(name, this.shell)?.[0] ?? unknown(`$${name}`)) : undefined;
  }

  private call(name: string, receiver: Value, args: Value[]): Value {
    const { cwd, home, parameters } = this.shell;
    const [first] = args;
    if (/(?:environ(?:\.get)?|getenv|\benv|ENV)$/.test(name)) return this.environment(first);
    const method = name.slice(name.lastIndexOf('.') + 1);
    if (method === 'argv') return parameters?.[Number(first)];
    if (/^(?:home|homedir)$/.test(method)) return home;
    if (/^(?:getcwd|cwd|pwd)$/.test(method)) return cwd;
    if (/^(?:gettempdir|tmpdir)$/.test(method)) return '/tmp';
    if (/^(?:mkdtemp(?:Sync)?|TemporaryDirectory|mktmpdir)$/.test(method)) return '/tmp/tmp.XXXXXX';
    if (method === 'split' && typeof receiver === 'string') return receiver.split(' ');
    const subject = first ?? receiver;
    if (typeof subject !== 'string') return undefined;
    if (/^r?glob$/.test(method))
      return posix.join(typeof receiver === 'string' ? receiver : '', method === 'rglob' ? '**' : '', subject);
    if (method === 'iterdir') return `${subject}/*`;
    if (/^(?:expanduser|expand_path)$/.test(method)) return expandHome(subject, home);
    if (method === 'dirname') return posix.join(subject, '..');
    if (/^(?:str|text|abspath|realpath|absolute|normpath|strip|trim)$/.test(method)) return subject;
    if (!/^(?:join|joinpath|resolve|Path)$/.test(method)) return undefined;
    return (method === 'joinpath' ? [receiver, ...args] : args.length > 0 ? args : [subject]).map(text).join('/');
  }

  private literal(token: string): string {
    const [opening = '', prefix = '', quote = ''] = /^(\w*)('''|"""|.)/.exec(token) ?? [];
    const body = token
      .slice(opening.length, -quote.length)
      .replace(/\\(["'`\\n])/g, (_, escaped) => (escaped === 'n' ? '\n' : escaped));
    const field = quote === '`' ? /\$\{([^{}]{0,200})\}/g : /f/i.test(prefix) && /\{([^{}]{0,200})\}/g;
    if (!field) return body.replace(/\$ENV\{HOME\}|#\{Dir\.home\}/, () => this.shell.home);
    return body.replace(field, (whole, inside: string) => {
      const value = /HOME|home(?:dir)?\(\)/.test(inside) ? this.shell.home : this.variables.get(inside);
      this.shell.trace.spend('expansion', value?.length ?? 1);
      return typeof value === 'string' ? value : unknown(whole);
    });
  }
}

function isString(token: string): boolean {
  return token.length > 1 && /^\w{0,2}['"`]/.test(token);
}

function text(value: Value): string {
  return typeof value === 'string' ? value : unknown('(a value)');
}
