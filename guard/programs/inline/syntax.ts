/** The little of a script that the guard follows, in one shape for every language. */
export type Node =
  | { kind: 'literal'; text: string }
  /** A string with values in it. Each field has its source, which stands for it if its value is unknown. */
  | { kind: 'template'; parts: (string | { source: string; value: Node })[] }
  | { kind: 'name'; name: string }
  | { kind: 'list'; items: Node[] }
  | { kind: 'member'; object: Node; name: string }
  | { kind: 'index'; object: Node; key: Node }
  | CallNode
  | { kind: 'binary'; operator: string; left: Node; right: Node }
  | { kind: 'not'; operand: Node }
  /** Also the variable of a loop, which takes all of its values at once. */
  | { kind: 'assign'; name: string; value: Node }
  | { kind: 'if'; test: Node; body: Node; otherwise: Node; leaves: boolean }
  | FunctionNode
  /** Anything else. Only the calls inside it matter. */
  | { kind: 'other'; children: Node[] };

export interface CallNode {
  kind: 'call';
  callee: Node;
  args: Node[];
  /** The text of its arguments. */
  source: string;
  /** Where it starts in the script. */
  position?: number;
}

export interface FunctionNode {
  kind: 'function';
  name: string | undefined;
  parameters: string[];
  body: Node;
}

export const NOTHING: Node = { kind: 'other', children: [] };

/** What lies deeper in a script than this is not followed. */
export const DEEPEST = 200;

export function withoutEscapes(text: string): string {
  return text.replace(/\\(["'`\\n])/g, (_, escaped) => (escaped === 'n' ? '\n' : escaped));
}

/** A string token with any prefix and any kind of quotes. */
export function stringLiteral(token: string): Node & { kind: 'literal' } {
  const [opening = '', quote = ''] = /^\w*('''|"""|.)/.exec(token) ?? [];
  return { kind: 'literal', text: withoutEscapes(token.slice(opening.length, -quote.length)) };
}
