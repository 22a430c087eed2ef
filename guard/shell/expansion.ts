import { forEachChild, type ParameterExpansionPart, type SyntaxNode, type Word, type WordPart } from 'unbash';
import { isSecretVariable } from '../secrets/names';
import { expandBraces } from './braces';
import { hasWildcard } from './paths';
import { type Frame, fileKey, type Shell } from './state';
import { hasUnknown, unknown } from './unknown';

/** The arguments that a word becomes. Wildcards stay as they are. */
export function expandWord(word: Word, shell: Shell, frame: Frame): string[] {
  const { parts } = word;
  if (!parts) return [withHome(word.value, word, shell)];
  const fields = new Fields();
  for (const part of parts) addPart(fields, part, false, shell, frame);
  const words = fields.finish();
  if (words[0] !== undefined) words[0] = withHome(words[0], word, shell);
  if (!parts.some((part) => part.type === 'BraceExpansion')) return words;
  return words.flatMap((each) => expandBraces(each, shell.trace));
}

/** The one string that a word becomes where nothing is split, as in an assignment. */
export function expandText(word: Word, shell: Shell, frame: Frame): string {
  return withHome(word.parts ? expandParts(word.parts, shell, frame) : word.value, word, shell);
}

export function expandParts(parts: readonly WordPart[], shell: Shell, frame: Frame): string {
  const fields = new Fields();
  for (const part of parts) addPart(fields, part, true, shell, frame);
  return fields.finish().join(' ');
}

/** Reads the commands inside a node whose own value does not matter, such as a test or arithmetic. */
export function readSubstitutions(node: SyntaxNode, shell: Shell, frame: Frame): void {
  if (node.type === 'Script') {
    shell.trace.read.script(node, { ...shell }, { ...frame, capture: { text: '' } });
    return;
  }
  shell.trace.descend();
  forEachChild(node, (child) => readSubstitutions(child, shell, frame));
  shell.trace.ascend();
}

/** A variable's elements, or undefined if it is unknown. */
export function lookUp(name: string, shell: Shell): readonly string[] | undefined {
  if (name === '@' || name === '*') return shell.parameters?.slice(1);
  if (/^\d/.test(name)) return shell.parameters && [shell.parameters[Number(name)] ?? ''];
  if (name === '#') return shell.parameters && [String(shell.parameters.length - 1)];
  if (name === 'PWD') return [shell.cwd];
  if (name === 'OLDPWD' && shell.visited.length > 0) return shell.visited.slice(-1);
  shell.trace.spend('expansion', shell.variables.size);
  const set = shell.variables.all(name);
  if (set) return set;
  if (name === 'HOME') return [shell.home];
  const { env, workspace } = shell.trace.world;
  const inherited = shell.remote || !Object.hasOwn(env, name) ? undefined : env[name];
  // Only paths are taken from the environment: any other value may be a secret, and readings are shown and logged.
  if (inherited && (name === 'USER' || (inherited[0] === '/' && !isSecretVariable(name)))) return [inherited];
  if (name === 'TMPDIR') return ['/tmp'];
  return name === 'CLAUDE_PROJECT_DIR' ? [workspace] : undefined;
}

class Fields {
  private readonly done: string[] = [];
  private current: string | undefined;

  add(text: string): void {
    this.current = (this.current ?? '') + text;
  }

  /** Each value after the first starts a new argument. */
  addEach(values: readonly string[], quoted: boolean): void {
    for (const [index, value] of values.entries()) {
      if (index > 0) this.finish();
      if (value || quoted) this.add(value);
    }
  }

  finish(): string[] {
    if (this.current !== undefined) this.done.push(this.current);
    this.current = undefined;
    return this.done;
  }
}

function addPart(fields: Fields, part: WordPart, quoted: boolean, shell: Shell, frame: Frame): void {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
    case 'Glob':
      fields.add(part.value);
      break;
    case 'DoubleQuoted':
    case 'LocaleString':
      if (part.parts.length === 0) fields.add('');
      for (const child of part.parts) addPart(fields, child, true, shell, frame);
      break;
    case 'BraceExpansion':
      fields.add(part.parts ? `{${expandParts(part.parts, shell, frame)}}` : part.text);
      break;
    case 'ExtendedGlob':
      readSubstitutions(part, shell, frame);
      fields.add(part.text);
      break;
    default: {
      const values = valuesOf(part, shell, frame);
      for (const value of values) shell.trace.spend('expansion', value.length + 1);
      fields.addEach(quoted ? values : values.flatMap((value) => value.split(/\s+/)), quoted);
    }
  }
}

function valuesOf(part: WordPart, shell: Shell, frame: Frame): readonly string[] {
  if (part.type === 'SimpleExpansion') return lookUp(part.text.slice(1), shell) ?? [unknown(part.text)];
  if (part.type === 'ParameterExpansion') return parameter(part, shell, frame) ?? [unknown(part.text)];
  if ((part.type === 'CommandExpansion' || part.type === 'ProcessSubstitution') && part.script) {
    const capture = { text: '' };
    shell.trace.read.script(part.script, { ...shell }, { ...frame, capture });
    if (part.type === 'CommandExpansion') return [capture.text.trimEnd()];
    const { written } = shell.trace.reading;
    const pipe = `/dev/fd/${63 + written.size}`;
    written.set(fileKey(pipe, shell.remote), capture.text);
    return [pipe];
  }
  readSubstitutions(part, shell, frame);
  return [unknown(part.text)];
}

function parameter(part: ParameterExpansionPart, shell: Shell, frame: Frame): readonly string[] | undefined {
  const { operation, index, prefix } = part;
  let values = prefix ? undefined : lookUp(part.parameter, shell);
  if (index && index.text !== '@' && index.text !== '*') {
    const element = values?.[Number(expandText(index, shell, frame))];
    values = element === undefined ? undefined : [element];
  }
  if (!operation) return values;
  if (operation.type === 'Default') {
    shell.trace.descend();
    const operand = expandText(operation.operand, shell, frame);
    shell.trace.ascend();
    const isSet = values ? values.some(Boolean) : !shell.remote && !!shell.trace.world.env[part.parameter];
    if (operation.operator.endsWith('+')) return values && [isSet ? operand : ''];
    if (isSet || operation.operator.endsWith('?') || isSecretVariable(part.parameter)) return values;
    // An empty default says nothing about what the variable holds when it is set.
    if (!operand) return values;
    if (operation.operator.endsWith('=')) shell.variables = shell.variables.with(part.parameter, [operand]);
    return [operand];
  }
  readSubstitutions(operation, shell, frame);
  if (operation.type !== 'Remove' || values?.some(hasUnknown)) return undefined;
  const trimmed = values?.map((value) => trim(value, operation.operator, operation.operand.value));
  return trimmed?.every((value) => value !== undefined) ? trimmed : undefined;
}

/** The common forms of `${name%suffix}` and `${name#prefix}`. */
function trim(value: string, operator: string, pattern: string): string | undefined {
  const fromEnd = operator[0] === '%';
  const open = fromEnd ? pattern.endsWith('*') : pattern.startsWith('*');
  const literal = open ? pattern.slice(fromEnd ? 0 : 1, fromEnd ? -1 : undefined) : pattern;
  if (hasWildcard(literal) || literal.includes('$')) return undefined;
  const at = (operator.length === 2) === fromEnd && open ? value.indexOf(literal) : value.lastIndexOf(literal);
  if (fromEnd) return at >= 0 && (open || value.endsWith(literal)) ? value.slice(0, at) : value;
  if (!open) return value.startsWith(literal) ? value.slice(literal.length) : value;
  const start = operator.length === 2 ? at : value.indexOf(literal);
  return start < 0 ? value : value.slice(start + literal.length);
}

function withHome(value: string, word: Word, shell: Shell): string {
  if (!word.text.includes('~')) return value;
  const [prefix, name = '', user] = /^(\w+=)?~([\w.+-]*)(?=\/|$)/.exec(word.text) ?? [];
  if (prefix === undefined) return value;
  return name + homeOf(user, shell) + value.slice(prefix.length);
}

function homeOf(user: string | undefined, shell: Shell): string {
  if (!user) return shell.variables.get('HOME') ?? shell.home;
  if (user === '+') return shell.cwd;
  if (user === '-') return shell.visited.at(-1) ?? unknown('~-');
  if (shell.home.endsWith(`/${user}`)) return shell.home;
  return user === 'root' ? '/root' : `/home/${user}`;
}
