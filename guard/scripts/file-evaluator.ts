import { posix } from 'node:path';
import { type Call, Evaluator, nameOf, type Result } from '../programs/inline/evaluate';
import type { CallNode, FunctionNode, Node } from '../programs/inline/syntax';
import { type Outcome, settled } from '../shell/conditions';
import type { Shell } from '../shell/state';
import { hasUnknown } from '../shell/unknown';
import type { Script } from './files';

/** A function that is handed to one of these runs only when something happens, such as a request. */
const REGISTERS_HANDLER = /^(?:get|post|put|patch|delete|all|use|route|on|once|createServer|addEventListener|action)$/;
const LIBRARIES = /^(?:os|subprocess|shutil|fs|path|cp|child_process)$/;
const PARSED_OPTIONS = /^(?:args|opts|options|flags)$/;

/** A file holds code for all its uses, so only the functions that are called and the branches that are taken count. */
export class FileEvaluator extends Evaluator {
  private readonly functions = new Map<string, FunctionNode>();
  private readonly running = new Set<FunctionNode>();

  constructor(
    private readonly script: Script,
    shell: Shell,
    onCall: (call: Call) => void,
  ) {
    super(shell, onCall);
    const { file } = script;
    this.variables.set('__file__', file).set('__filename', file).set('__dirname', posix.dirname(file));
  }

  protected override resultOf(node: Node): Result {
    switch (node.kind) {
      case 'other':
        // A function may be called above its definition.
        for (const child of node.children) this.define(child);
        break;
      case 'function':
        return undefined;
      case 'member':
        if (nameOf(node.object) === 'meta' || node.name === 'dirname')
          return node.name === 'dirname' ? posix.dirname(this.script.file) : this.script.file;
        break;
      case 'call':
        return this.readCall(node);
      case 'if': {
        const { succeeds } = this.test(node.test);
        if (succeeds !== undefined) return this.evaluate(succeeds ? node.body : node.otherwise);
      }
    }
    return super.resultOf(node);
  }

  private define(node: Node): void {
    if (node.kind === 'function' && node.name) this.functions.set(node.name, node);
    if (node.kind === 'assign' && node.value.kind === 'function') this.functions.set(node.name, node.value);
  }

  private readCall(node: CallNode): Result {
    const { callee, args } = node;
    const name = nameOf(callee);
    if (name === 'fileURLToPath' && args[0]) return this.evaluate(args[0]);
    const isOwn = callee.kind === 'name' || (callee.kind === 'member' && !LIBRARIES.test(nameOf(callee.object)));
    const own = isOwn && this.functions.get(name);
    // A function that wraps a library call often has the same name.
    if (own && !this.running.has(own)) {
      const values = args.map((arg) => this.evaluate(arg));
      return this.run(own, values);
    }
    if (callee.kind === 'function') return this.run(callee, []);
    const result = super.resultOf(node);
    for (const arg of REGISTERS_HANDLER.test(name) ? [] : args) {
      const callback = arg.kind === 'name' ? this.functions.get(arg.name) : arg;
      if (callback?.kind === 'function') this.run(callback, []);
    }
    return result;
  }

  private run(definition: FunctionNode, args: Result[]): undefined {
    if (this.running.has(definition)) return;
    const { variables, shell } = this;
    shell.trace.spend('commands', 1);
    this.variables = new Map(variables);
    for (const [index, name] of definition.parameters.entries()) this.variables.set(name, args[index]);
    this.running.add(definition);
    this.evaluate(definition.body);
    this.running.delete(definition);
    this.variables = variables;
  }

  protected override assuming(conditions: Outcome['ifTrue'], node: Node): Outcome {
    const succeeds = this.truthOf(node);
    return succeeds === undefined ? super.assuming(conditions, node) : settled(succeeds);
  }

  /** For tests of the file's arguments, such as `argv[1] == 'reset'`, `'--force' in argv` and `args.force`. */
  private truthOf(node: Node): boolean | undefined {
    const given = this.shell.parameters ?? [];
    const isGiven = (option: string): boolean | undefined =>
      given.some(hasUnknown) ? undefined : given.includes(option);
    if (node.kind === 'member' && PARSED_OPTIONS.test(nameOf(node.object))) {
      const option = `--${node.name.replaceAll('_', '-')}`;
      const isSwitch = new RegExp(`${option.replace(/[^\w-]/g, '')}['"][^)]{0,200}store_true`).test(this.script.text);
      const hasShortOptions = given.some((arg) => /^-\w/.test(arg));
      return isSwitch && !hasShortOptions ? isGiven(option) : undefined;
    }
    if (node.kind === 'call' && node.callee.kind === 'member' && node.callee.name === 'includes') {
      const [option] = node.args;
      return /^arg[sv]$/.test(nameOf(node.callee.object)) && option?.kind === 'literal'
        ? isGiven(option.text)
        : undefined;
    }
    if (node.kind !== 'binary') return undefined;
    const { operator, left, right } = node;
    if (operator === 'in' && left.kind === 'literal' && nameOf(right) === 'argv') return isGiven(left.text);
    if (!/^[=!]==?$/.test(operator) || right.kind !== 'literal' || !/^(?:name|index)$/.test(left.kind))
      return undefined;
    const value = this.evaluate(left);
    const isMissing = left.kind === 'index' && nameOf(left.object) === 'argv' && left.key.kind === 'literal';
    if (value === undefined && isMissing) return operator[0] !== '=';
    const isArgument = typeof value === 'string' && !hasUnknown(value) && given.includes(value);
    return isArgument ? (value === right.text) === (operator[0] === '=') : undefined;
  }
}
