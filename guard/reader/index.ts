import { holdsCommand } from '@/common/policy/names';
import { ParsedCommand } from '../programs/command';
import { outputOf, readCommand } from '../programs/run';
import { resolvePath } from '../shell/paths';
import { type Frame, PastLimit, type Shell, type Steps, Trace } from '../shell/state';
import { Bindings } from '../shell/variables';
import { walkScript } from '../shell/walk';
import type { ToolCall } from '../types';
import type { World } from '../world';
import { fileToolEffects } from './file-tools';
import type { Reading } from './reading';
import { typedReading } from './typed';

export type { Command, Condition, Effect, Reading, Remote } from './reading';
export { Value } from './value';

const STEPS: Steps = {
  script: walkScript,
  command: readCommand,
  parse: (argv, shell, frame) => new ParsedCommand(argv, shell, frame),
  output: outputOf,
};
const TOP: Frame = {
  stdin: undefined,
  capture: undefined,
  via: [],
  loop: undefined,
  after: undefined,
  locals: undefined,
  place: undefined,
  locate: undefined,
};

let latest: { world: World; reading: Reading } | undefined;

/** For a second look at a call that has just been judged. Reading its scripts again would double the hook's time. */
export function rereadCall(call: ToolCall, world: World): Reading {
  return latest?.reading.call === call && latest.world === world ? latest.reading : readCall(call, world);
}

/** Works out what a call would do. It never throws: what it cannot read is marked `unreadable`. */
export function readCall(call: ToolCall, world: World): Reading {
  const reading: Reading<string> = {
    call,
    commands: [],
    wrappers: [],
    previews: [],
    effects: [],
    written: new Map(),
    folders: new Set(),
    scripts: new Map(),
    git: world.git(),
  };
  const trace = new Trace(reading, world, STEPS);
  try {
    if (!holdsCommand(call.tool)) reading.effects = fileToolEffects(call, trace);
    else if (typeof call.input.command === 'string') {
      walkScript(call.input.command, newShell(call, trace), TOP);
      for (const trap of trace.deferred) trap();
    }
  } catch (error) {
    reading.unreadable = error instanceof PastLimit ? error.message : `reading it failed (${String(error)})`;
  }
  latest = { world, reading: typedReading(reading) };
  return latest.reading;
}

function newShell({ cwd }: ToolCall, trace: Trace): Shell {
  return {
    trace,
    cwd: resolvePath(trace.world.workspace, cwd),
    fallbackCwd: undefined,
    beforeCd: undefined,
    visited: [],
    pushed: [],
    home: trace.world.home,
    remote: undefined,
    variables: Bindings.NONE,
    functions: new Map(),
    parameters: undefined,
    conditions: [],
    stopsOnError: false,
    exited: false,
    leaving: undefined,
    unsure: false,
  };
}
