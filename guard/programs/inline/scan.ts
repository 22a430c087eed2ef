// Ruby, Perl, PHP and awk, which agents use only for a line or two. This picks out assignments and calls, and skips the rest.

import { DEEPEST, NOTHING, type Node, stringLiteral } from './syntax';

const TOKEN = /#.*|"(?:[^"\\\n]+|\\[\s\S])*"?|'(?:[^'\\\n]+|\\[\s\S])*'?|[\w$]+|\S|\n/g;
/** Ruby and Perl need no brackets, and these are often written without. */
const BARE_CALL = /^(?:rm_rf?|system|rmtree)$/;
const HOME_IN_STRING = /\$ENV\{HOME\}|#\{Dir\.home\}/;
const HOME: Node = { kind: 'member', object: { kind: 'name', name: 'Dir' }, name: 'home' };

export function scanScript(source: string): Node {
  const tokens = (source.match(TOKEN) ?? []).filter((token) => token[0] !== '#');
  return new Scanner(tokens).script();
}

class Scanner {
  private at = 0;

  constructor(private readonly tokens: string[]) {}

  script(): Node {
    const children: Node[] = [];
    while (this.at < this.tokens.length) children.push(this.expression(0));
    return { kind: 'other', children };
  }

  private take(token: string): boolean {
    const found = this.tokens[this.at] === token;
    if (found) this.at++;
    return found;
  }

  private expression(depth: number): Node {
    let node = this.term(depth);
    if (node.kind === 'name' && this.tokens[this.at + 1] !== '=' && this.take('='))
      return { kind: 'assign', name: node.name, value: this.expression(depth + 1) };
    for (let level = depth; level < DEEPEST && this.take('+'); level++)
      node = { kind: 'binary', operator: '+', left: node, right: this.term(depth) };
    return node;
  }

  private term(depth: number): Node {
    const token = this.tokens[this.at++] ?? '';
    if (depth > DEEPEST) return NOTHING;
    if (token === '[') return { kind: 'list', items: this.list(']', depth) };
    if (!/^[\w$'"]/.test(token)) return NOTHING;
    let node = /^['"]/.test(token) ? stringWithHome(token) : nameOrNumber(token);
    for (let level = depth; level < DEEPEST; level++) {
      const start = this.at;
      const isBareCall = BARE_CALL.test(this.tokens[start - 1] ?? '') && /^[\w'"]/.test(this.tokens[start] ?? '');
      if (isBareCall || this.take('(')) {
        const args = isBareCall ? [this.expression(level + 1)] : this.list(')', level);
        node = { kind: 'call', callee: node, args, source: this.tokens.slice(start, this.at).join('') };
      } else if (this.take('[')) node = { kind: 'index', object: node, key: this.list(']', level)[0] ?? NOTHING };
      else if (/^\w/.test(this.tokens[start + 1] ?? '') && this.take('.'))
        node = { kind: 'member', object: node, name: this.tokens[this.at++] ?? '' };
      else break;
    }
    return node;
  }

  /** The items up to the closing bracket. One that is more than an expression has no known value. */
  private list(closing: string, depth: number): Node[] {
    const items: Node[] = [];
    while (this.at < this.tokens.length && !this.take(closing)) {
      const pieces: Node[] = [];
      while (![',', closing].includes(this.tokens[this.at] ?? closing)) {
        if (!this.take('\n')) pieces.push(this.expression(depth + 1));
      }
      items.push(pieces.length === 1 ? (pieces[0] as Node) : { kind: 'other', children: pieces });
      this.take(',');
    }
    return items;
  }
}

function nameOrNumber(token: string): Node {
  return /^\d+$/.test(token) ? { kind: 'literal', text: token } : { kind: 'name', name: token };
}

function stringWithHome(token: string): Node {
  const literal = stringLiteral(token);
  const [before = '', after] = literal.text.split(HOME_IN_STRING);
  return after === undefined ? literal : { kind: 'template', parts: [before, { source: '~', value: HOME }, after] };
}
