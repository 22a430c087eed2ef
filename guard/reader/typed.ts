// The reader works on raw strings, in which unknown parts are marked. This turns each of them into a `Value`.

import type { Arguments } from '../programs/arguments';
import type { Operation } from '../programs/operations';
import type { Program } from '../programs/program';
import { shown } from '../shell/unknown';
import type { Command, Condition, Effect, Launched, Parsed, Place, Reading, Remote, Variables } from './reading';
import { Value } from './value';

type Typed = (command: Command<string>) => Command;

export function typedReading(raw: Reading<string>): Reading {
  const known = new Map<Command<string>, Command>();
  const typed: Typed = (command) => {
    let converted = known.get(command);
    if (!converted) {
      converted = new TypedCommand(command, typed);
      known.set(command, converted);
    }
    return converted;
  };
  const written = new Map<string, Value>();
  for (const [path, text] of raw.written) written.set(shown(path), toValue(text));
  const folders = new Set<string>();
  for (const path of raw.folders) folders.add(shown(path));
  return {
    call: raw.call,
    git: raw.git,
    scripts: raw.scripts,
    unreadable: raw.unreadable,
    commands: raw.commands.map(typed),
    wrappers: raw.wrappers.map(typed),
    previews: raw.previews.map(typed),
    effects: raw.effects.map((effect) => typedEffect(effect, typed)),
    written,
    folders,
  };
}

function toValue(raw: string): Value {
  return new Value(raw);
}

function optional(raw: string | undefined): Value | undefined {
  return raw === undefined ? undefined : toValue(raw);
}

function typedEffect(effect: Effect<string>, typed: Typed): Effect {
  const { kind, path, counterpart, command, recursive, keepsContents, madeEarlier, ifCdFails, remote } = effect;
  // One shape for all effects keeps the checks' loops over them fast.
  return {
    kind,
    recursive,
    keepsContents,
    madeEarlier,
    ifCdFails,
    remote,
    path: toValue(path),
    counterpart: counterpart ? toValue(counterpart) : undefined,
    command: command && typed(command),
  };
}

function typedCondition(condition: Condition<string>): Condition {
  if (condition.kind === 'exists') return { ...condition, path: toValue(condition.path) };
  return { ...condition, value: toValue(condition.value), choices: condition.choices.map(toValue) };
}

/** Most commands interest no check, so their fields are converted only when asked for. */
class TypedCommand implements Command {
  readonly name: string;
  readonly remote: Remote | undefined;
  readonly via: readonly string[];
  readonly place: Place | undefined;
  readonly unsure: boolean;
  readonly printed: boolean;
  readonly loop: Command['loop'];
  readonly declaration: Program;
  readonly #raw: Command<string>;
  readonly #typed: Typed;
  #argv: string[] | undefined;
  #args: Value[] | undefined;
  #options: Arguments<Value> | undefined;
  #stdin: Value | undefined;

  constructor(raw: Command<string>, typed: Typed) {
    this.#raw = raw;
    this.#typed = typed;
    this.name = shown(raw.name);
    this.remote = raw.remote;
    this.via = raw.via;
    this.place = raw.place;
    this.unsure = raw.unsure;
    this.printed = raw.printed;
    this.loop = raw.loop;
    this.declaration = raw.declaration;
  }

  get argv(): string[] {
    this.#argv ??= this.#raw.argv;
    return this.#argv;
  }

  get text(): string {
    return this.#raw.text;
  }

  get program(): Value {
    return toValue(this.#raw.program);
  }

  get args(): Value[] {
    this.#args ??= this.#raw.args.map(toValue);
    return this.#args;
  }

  get options(): Arguments<Value> {
    this.#options ??= this.#raw.options.map(toValue);
    return this.#options;
  }

  get script(): Parsed | undefined {
    const { script } = this.#raw;
    return script && { declaration: script.declaration, options: script.options.map(toValue) };
  }

  get launches(): Launched | undefined {
    const { launches } = this.#raw;
    return launches && { kind: launches.kind, name: shown(launches.name), args: launches.args.map(toValue) };
  }

  get filter(): Command['filter'] {
    const { filter } = this.#raw;
    return filter && { prints: filter.prints, pattern: toValue(filter.pattern) };
  }

  get cwd(): Value {
    return toValue(this.#raw.cwd);
  }

  get fallbackCwd(): Value | undefined {
    return optional(this.#raw.fallbackCwd);
  }

  get stdin(): Value | undefined {
    this.#stdin ??= optional(this.#raw.stdin);
    return this.#stdin;
  }

  get variables(): Variables {
    return { get: (name) => optional(this.#raw.variables.get(name)), names: () => this.#raw.variables.names() };
  }

  get conditions(): Condition[] {
    return this.#raw.conditions.map(typedCondition);
  }

  get sources(): Command[] {
    return this.#raw.sources.map(this.#typed);
  }

  get sinks(): Command[] {
    return this.#raw.sinks.map(this.#typed);
  }

  get after(): Command | undefined {
    return this.#raw.after && this.#typed(this.#raw.after);
  }

  does(operation: Operation): boolean {
    return this.#raw.does(operation);
  }
}
