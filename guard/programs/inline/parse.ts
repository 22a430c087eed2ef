// Python and JavaScript, through Lezer's grammars. They go on past a syntax error, as half-known code needs.

import { createRequire } from 'node:module';
import type { Parser, SyntaxNode } from '@lezer/common';
import { DEEPEST, NOTHING, type Node, stringLiteral, withoutEscapes } from './syntax';

/** Most calls hold no script, so a grammar is loaded when it is first needed. A verdict cannot wait for `import()`. */
const load = createRequire(import.meta.url);
let python: Parser | undefined;
let javascript: Parser | undefined;

export function parsePython(source: string): Node {
  python ??= load('@lezer/python').parser as Parser;
  return convert(python.parse(source).topNode, source, 0);
}

export function parseJavaScript(source: string): Node {
  javascript ??= load('@lezer/javascript').parser.configure({ dialect: 'ts' }) as Parser;
  return convert(javascript.parse(source).topNode, source, 0);
}

/** Keywords and punctuation have no capital. */
const MEANINGFUL = /^[A-Z]/;
const IGNORED = /Comment$|^TypeAnnotation$|^TypeDef$|^Interpolation(?:Start|End)$/;
const LEAVES = /\b(?:return|raise|throw|continue|exit)\b/;

function convert(node: SyntaxNode, source: string, depth: number): Node {
  if (depth > DEEPEST) return NOTHING;
  const textOf = (part?: SyntaxNode): string => (part ? source.slice(part.from, part.to) : '');
  const inner = (part?: SyntaxNode): Node => (part ? convert(part, source, depth + 1) : NOTHING);
  const all = childrenOf(node);
  const children = all.filter(({ name }) => MEANINGFUL.test(name));
  const [first, second] = children;
  const last = children.at(-1);

  switch (node.name) {
    case 'String':
      return stringLiteral(textOf(node));
    case 'Number':
      return { kind: 'literal', text: textOf(node) };
    case 'FormatString':
    case 'TemplateString':
      return template(node, source, inner);
    case 'ContinuedString':
      return { kind: 'template', parts: children.map((part) => ({ source: textOf(part), value: inner(part) })) };
    case 'VariableName':
      return { kind: 'name', name: textOf(node) };
    case 'ArrayExpression':
    case 'TupleExpression':
      return { kind: 'list', items: children.map(inner) };
    case 'ParenthesizedExpression':
    case 'AwaitExpression':
    case 'Subscript':
      return children.length === 1 ? inner(first) : { kind: 'other', children: children.map(inner) };
    case 'MemberExpression':
      return last?.name === 'PropertyName'
        ? { kind: 'member', object: inner(first), name: textOf(last) }
        : { kind: 'index', object: inner(first), key: inner(second) };
    case 'CallExpression':
    case 'NewExpression':
      if (last?.name !== 'ArgList') break;
      return {
        kind: 'call',
        callee: inner(first),
        args: argumentsOf(last, textOf, inner),
        source: textOf(last),
        position: node.from,
      };
    case 'FunctionDefinition':
    case 'FunctionDeclaration':
    case 'FunctionExpression':
    case 'MethodDeclaration':
    case 'ArrowFunction': {
      const list = node.getChild('ParamList');
      const parameters = (list ? childrenOf(list) : []).filter(({ name }) => /^Variable/.test(name)).map(textOf);
      return {
        kind: 'function',
        name: first?.name === 'ParamList' ? undefined : textOf(first),
        parameters: parameters.filter((name) => name !== 'self'),
        body: {
          kind: 'other',
          children: withBindings(
            all.filter((child) => child !== first),
            textOf,
            inner,
          ),
        },
      };
    }
    case 'BinaryExpression':
      return { kind: 'binary', operator: textOf(all[1]), left: inner(first), right: inner(last) };
    case 'UnaryExpression':
      if (!['not', '!'].includes(textOf(all[0]))) break;
      return { kind: 'not', operand: inner(last) };
    case 'SwitchStatement':
      return cases(inner(first), last ? childrenOf(last) : [], textOf, inner);
    case 'IfStatement':
    case 'ConditionalExpression':
      // Python's `a if test else b` has another order, and is not followed.
      if (node.name === 'ConditionalExpression' && all[1]?.name === 'if') break;
      return branches(children.filter(({ name }) => name !== 'LogicOp').slice(0, DEEPEST * 2), textOf, inner);
  }
  return { kind: 'other', children: withBindings(all, textOf, inner) };
}

type TextOf = (node?: SyntaxNode) => string;
type Convert = (node?: SyntaxNode) => Node;

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (!IGNORED.test(child.name)) children.push(child);
  }
  return children;
}

/** Tests and bodies take turns, and a body that is left over is the `else`. */
function branches([test, body, ...rest]: SyntaxNode[], textOf: TextOf, inner: Convert): Node {
  if (!body) return inner(test);
  const leaves = LEAVES.test(textOf(body));
  return { kind: 'if', test: inner(test), body: inner(body), otherwise: branches(rest, textOf, inner), leaves };
}

/** Each case of a `switch` is an `if`, which also takes the cases before it that do not end. */
function cases(subject: Node, parts: SyntaxNode[], textOf: TextOf, inner: Convert): Node {
  const children: Node[] = [];
  let tests: Node[] = [];
  for (const part of parts.filter(({ name }) => MEANINGFUL.test(name))) {
    const label = part.name === 'CaseLabel' && childrenOf(part).find(({ name }) => MEANINGFUL.test(name));
    if (label) tests.push({ kind: 'binary', operator: '===', left: subject, right: inner(label) });
    else if (part.name === 'DefaultLabel' || tests.length > DEEPEST) tests = [NOTHING];
    else {
      const [start = NOTHING, ...others] = tests;
      const test = others.reduce((left, right): Node => ({ kind: 'binary', operator: '||', left, right }), start);
      children.push({ kind: 'if', test, body: inner(part), otherwise: NOTHING, leaves: false });
      if (/\b(?:break|return|throw|exit)\b/.test(textOf(part)) && part.name !== 'IfStatement') tests = [];
    }
  }
  return { kind: 'other', children: [subject, ...children] };
}

/** An argument given by name counts by its place, like any other. */
function argumentsOf(list: SyntaxNode, textOf: TextOf, inner: Convert): Node[] {
  const all = childrenOf(list);
  if (all.some(({ name }) => name === 'for')) return [{ kind: 'other', children: withBindings(all, textOf, inner) }];
  return all
    .filter(({ name }, index) => MEANINGFUL.test(name) && name !== 'AssignOp' && all[index + 1]?.name !== 'AssignOp')
    .map(inner);
}

/** Converts a row of siblings, in which `name = value`, `name in value` and `name of value` set a variable. */
function withBindings(siblings: SyntaxNode[], textOf: TextOf, inner: Convert): Node[] {
  const nodes: Node[] = [];
  for (let index = 0; index < siblings.length; index++) {
    const [node, operator, value] = siblings.slice(index, index + 3) as [SyntaxNode, SyntaxNode?, SyntaxNode?];
    const isName = node.name === 'VariableName' || node.name === 'VariableDefinition';
    const binds = isName && ['AssignOp', 'Equals', 'in', 'of'].includes(operator?.name ?? '');
    if (binds && value) {
      const isOneOfSeveral = siblings[index - 1]?.name === ',' && node.name === 'VariableName';
      const assigned: Node = isOneOfSeveral ? { kind: 'other', children: [inner(value)] } : inner(value);
      const binding: Node = { kind: 'assign', name: textOf(node), value: assigned };
      // In a comprehension, the loop is written after what it repeats.
      if (operator?.name === 'in') nodes.unshift(binding);
      else nodes.push(binding);
      index += 2;
    } else if (MEANINGFUL.test(node.name) || node.type.isError) nodes.push(inner(node));
  }
  return nodes;
}

function template(node: SyntaxNode, source: string, inner: Convert): Node {
  const [opening = '', quote = ''] = /^\w*('''|"{3}|.)/.exec(source.slice(node.from, node.from + 5)) ?? [];
  const parts: (Node & { kind: 'template' })['parts'] = [];
  let from = node.from + opening.length;
  for (const field of childrenOf(node)) {
    if (field.name !== 'FormatReplacement' && field.name !== 'Interpolation') continue;
    const value = inner(childrenOf(field).find(({ name }) => MEANINGFUL.test(name)));
    parts.push(withoutEscapes(source.slice(from, field.from)), { source: source.slice(field.from, field.to), value });
    from = field.to;
  }
  parts.push(withoutEscapes(source.slice(from, node.to - quote.length)));
  return { kind: 'template', parts };
}
