import { posix } from 'node:path';
import { and, both, fileExists, negated, type Outcome, or, TELLS_NOTHING } from '../../shell/conditions';
import { lookUp } from '../../shell/expansion';
import { expandHome } from '../../shell/paths';
import type { Shell } from '../../shell/state';
import { unknown } from '../../shell/unknown';
import type { CallNode, Node } from './syntax';

/** A string, a list of them, or undefined for anything that is not obvious. */
export type Result = string | string[] | undefined;

/** A call in a script, with its values worked out. */
export interface Call {
  name: string;
  args: Result[];
  /** What it is called on: `os` in `os.remove(…)`, and `()` where that is the result of a call. */
  owner: string;
  /** That owner's value, where it is a path. */
  receiver: Result;
  /** The text of its arguments. */
  source: string;
  position?: number;
}

const ENVIRONMENT = /^(?:environ|env|ENV|\$_ENV)$/;

/** Goes through a script in order, working out the obvious values: literals, joins and well-known folders. */
export class Evaluator {
  protected variables = new Map<string, Result>();
  /** What the tests for a file that were met so far would tell. */
  protected readonly outcomes = new Map<Node, Outcome>();

  constructor(
    protected readonly shell: Shell,
    private readonly onCall: (call: Call) => void,
  ) {}

  evaluate(node: Node): Result {
    const result = this.resultOf(node);
    this.shell.trace.spend('expansion', result?.length ?? 1);
    return result;
  }

  protected resultOf(node: Node): Result {
    switch (node.kind) {
      case 'literal':
        return node.text;
      case 'template':
        return node.parts
          .map((part) => (typeof part === 'string' ? part : asText(this.evaluate(part.value), part.source)))
          .join('');
      case 'name':
        return this.variables.get(node.name);
      case 'list':
        return node.items.map((item) => asText(this.evaluate(item)));
      case 'member':
        return this.member(node.object, node.name);
      case 'index':
        return this.element(node.object, node.key);
      case 'call':
        return this.call(node);
      case 'binary':
        return this.binary(node);
      case 'assign':
        this.variables.set(node.name, this.evaluate(node.value));
        return undefined;
      case 'function':
        return this.evaluate(node.body);
      case 'not':
        this.outcomes.set(node, negated(this.test(node.operand)));
        return undefined;
      case 'if': {
        const { ifTrue, ifFalse } = this.test(node.test);
        this.assuming(ifTrue, node.body);
        this.assuming(ifFalse, node.otherwise);
        if (node.leaves) this.shell.conditions = both(this.shell.conditions, ifFalse);
        return undefined;
      }
      case 'other': {
        // What an early `return` has shown holds only to the end of its block.
        const { conditions } = this.shell;
        for (const child of node.children) this.evaluate(child);
        this.shell.conditions = conditions;
        return undefined;
      }
    }
  }

  protected test(node: Node): Outcome {
    return this.assuming([], node);
  }

  protected assuming(conditions: Outcome['ifTrue'], node: Node): Outcome {
    const before = this.shell.conditions;
    this.shell.conditions = both(before, conditions);
    this.evaluate(node);
    this.shell.conditions = before;
    return this.outcomes.get(node) ?? TELLS_NOTHING;
  }

  private binary(node: Node & { kind: 'binary' }): Result {
    const { operator } = node;
    if (['&&', 'and', '||', 'or'].includes(operator)) {
      const isAnd = operator === '&&' || operator === 'and';
      const left = this.test(node.left);
      const right = this.assuming(isAnd ? left.ifTrue : left.ifFalse, node.right);
      this.outcomes.set(node, isAnd ? and(left, right) : or(left, right));
      return undefined;
    }
    const [left, right] = [this.evaluate(node.left), this.evaluate(node.right)];
    if (typeof left !== 'string') return undefined;
    if (operator === '+') return left + asText(right);
    return operator === '/' ? `${left}/${asText(right)}` : undefined;
  }

  private member(object: Node, name: string): Result {
    const value = this.evaluate(object);
    if (name === 'parsed' && object.kind === 'call' && nameOf(object.callee) === 'config') {
      this.onCall({ name: 'dotenv_values', args: [], owner: '', receiver: undefined, source: '' });
    }
    if (name === 'parent' && typeof value === 'string') return posix.join(value, '..');
    if (name === 'home' && nameOf(object) === 'Dir') return this.shell.home;
    return nameOf(object) === 'env' ? this.environment(name) : undefined;
  }

  private element(object: Node, keyNode: Node): Result {
    this.evaluate(object);
    const key = this.evaluate(keyNode);
    if (ENVIRONMENT.test(nameOf(object))) return this.environment(key);
    return nameOf(object) === 'argv' ? this.shell.parameters?.[Number(key)] : undefined;
  }

  private environment(name: Result): Result {
    return typeof name === 'string' ? (lookUp(name, this.shell)?.[0] ?? unknown(`$${name}`)) : undefined;
  }

  private call(node: CallNode): Result {
    const { callee, source } = node;
    const object = callee.kind === 'member' ? callee.object : undefined;
    const objectValue = this.evaluate(object ?? callee);
    const call: Call = {
      name: nameOf(callee),
      owner: object ? nameOf(object) : '',
      receiver: object && objectValue,
      args: node.args.map((arg) => this.evaluate(arg)),
      source,
      position: node.position,
    };
    this.onCall(call);
    if (/^(?:exists?|existsSync|isfile|is_file|file_exists)$/.test(call.name)) {
      this.outcomes.set(node, fileExists(asText(call.args[0] ?? call.receiver), this.shell.cwd));
    }
    return this.returnedBy(call);
  }

  private returnedBy({ name: method, owner, receiver, args }: Call): Result {
    const { cwd, home } = this.shell;
    const [first] = args;
    if (method === 'getenv' || method === 'env' || (method === 'get' && owner === 'environ'))
      return this.environment(first);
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
    return (method === 'joinpath' ? [receiver, ...args] : args.length > 0 ? args : [subject])
      .map((part) => asText(part))
      .join('/');
  }
}

export function nameOf(node: Node): string {
  if (node.kind === 'name' || node.kind === 'member') return node.name;
  return node.kind === 'call' ? '()' : '';
}

function asText(result: Result, source = '(a value)'): string {
  return typeof result === 'string' ? result : unknown(source);
}
