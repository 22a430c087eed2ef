// Reads a justfile's recipes, variables and aliases.

import { posix } from 'node:path';
import { resolvePath } from '../shell/paths';
import type { Shell } from '../shell/state';
import { type Line, logicalLines, once, openScript, type Script } from './files';

export interface Recipe {
  /** Each as it is written, such as `env='dev'` or `*flags`. */
  parameters: string[];
  /** Each is a name and the expressions for its arguments. */
  dependencies: string[][];
  attributes: string;
  body: Line[];
}

export interface Justfile {
  recipes: Map<string, Recipe>;
  aliases: Map<string, string>;
  /** Their expressions. */
  variables: Map<string, string>;
  exported: string[];
}

const WORD = /(?:"[^"]*"|'[^']*'|`[^`]*`|\([^)]*\)|[^\s"'`(])+/g;
const HEADER = /^@?([\w-]+)((?:\s(?:"[^"]*"|'[^']*'|[^:"'])*)?):(?!=)([^#]*)/;

function wordsIn(text: string): string[] {
  return text.match(WORD) ?? [];
}

export function parseJustfile(
  script: Script,
  shell: Shell,
  justfile: Justfile = { recipes: new Map(), aliases: new Map(), variables: new Map(), exported: [] },
): Justfile {
  let recipe: Recipe | undefined;
  let attributes = '';
  for (const line of logicalLines(script)) {
    const { text } = line;
    if (/^\s/.test(text)) recipe?.body.push(line);
    if (/^(?:\s|#|$)/.test(text)) continue;
    recipe = undefined;
    const [, keyword, variable, expression = ''] = /^(?:(alias|export|set)\s+)?([\w-]+)\s*:=\s*(.*)/.exec(text) ?? [];
    const [, imported] = /^import\??\s+['"](.*)['"]/.exec(text) ?? [];
    const [, name, parameters = '', dependencies = ''] = HEADER.exec(text) ?? [];
    if (text[0] === '[') attributes += text;
    else if (variable) {
      (keyword === 'alias' ? justfile.aliases : justfile.variables).set(variable, expression.trim());
      if (keyword === 'export') justfile.exported.push(variable);
    } else if (imported) {
      const other = openScript(resolvePath(posix.dirname(script.file), imported), shell);
      if (other) once(['import', other.file], shell, () => parseJustfile(other, shell, justfile));
    } else if (name) {
      const needs = wordsIn(dependencies).filter((word) => word !== '&&');
      recipe = {
        parameters: wordsIn(parameters),
        dependencies: needs.map((need) => wordsIn(need.replace(/^\(|\)$/g, ''))),
        attributes,
        body: [],
      };
      if (!/\b(?:windows|macos)\b/.test(attributes) || /linux|unix/.test(attributes))
        justfile.recipes.set(name, recipe);
      attributes = '';
    }
  }
  return justfile;
}
