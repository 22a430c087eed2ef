import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { Dialect } from '../../programs/program';

interface Parser {
  initSync(options: { module: Buffer }): void;
  parse_sql_to_json_string(dialect: string, sql: string): string;
}

export type Node = Record<string, unknown>;

let parser: Parser | undefined;

/** The package starts up asynchronously, which a verdict cannot wait for, so its WebAssembly is loaded directly. */
function load(): Parser {
  const require = createRequire(import.meta.url);
  const folder = path.join(require.resolve('@guanmingchiu/sqlparser-ts'), '../../wasm');
  const loaded: Parser = require(path.join(folder, 'sqlparser_rs_wasm.js'));
  loaded.initSync({ module: readFileSync(path.join(folder, 'sqlparser_rs_wasm_bg.wasm')) });
  return loaded;
}

/** The statements' trees, or undefined if the text does not parse. */
export function parseSql(sql: string, dialect: Dialect): Node[] | undefined {
  parser ??= load();
  try {
    return JSON.parse(parser.parse_sql_to_json_string(dialect, sql));
  } catch {
    return undefined;
  }
}

/** Every key in a tree, with its value. */
export function* entriesOf(tree: unknown): Generator<[string, Node]> {
  const pending = [tree];
  while (pending.length > 0) {
    const node = pending.pop();
    if (typeof node !== 'object' || node === null) continue;
    for (const [key, value] of Object.entries(node)) {
      if (key === 'span' || value === null) continue;
      yield [key, value];
      pending.push(value);
    }
  }
}
