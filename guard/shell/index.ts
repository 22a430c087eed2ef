import path from 'node:path';
import { parse } from 'unbash';
import type { ToolCall } from '../types';
import type { World } from '../world';
import type { Command, Reading } from './reading';

export type { Command, Effect, Reading } from './reading';
export { shown } from './unknown';

/** Works out what a call would do. It never throws. */
export function readCall(call: ToolCall, world: World): Reading {
  const reading: Reading = { call, commands: [], wrappers: [], effects: [], written: new Map(), git: world.git() };
  if (call.tool !== 'Bash' || typeof call.input.command !== 'string') return reading;
  const script = parse(call.input.command);
  reading.unreadable = script.errors?.[0]?.message;
  for (const { command: node } of script.commands) {
    for (const simple of 'commands' in node ? node.commands : [node]) {
      if (simple.type !== 'Command' || !simple.name) continue;
      const program = simple.name.value;
      const args = simple.args.map((word) => (word.type === 'Word' ? word.value : word.text));
      const name = path.basename(program);
      const command: Command = {
        argv: [program, ...args],
        text: [name, ...args].join(' '),
        program,
        name,
        args,
        cwd: call.cwd,
        fallbackCwd: undefined,
        remote: undefined,
        via: [],
        variables: new Map(),
        stdin: undefined,
        sources: [],
        sinks: [],
        printed: true,
        outputFile: undefined,
        loop: undefined,
        after: undefined,
      };
      reading.commands.push(command);
      if (name !== 'rm') continue;
      const recursive = args.some((arg) => /^-[a-z]*r/i.test(arg));
      for (const arg of args.filter((word) => !word.startsWith('-'))) {
        reading.effects.push({
          kind: 'delete',
          path: path.resolve(call.cwd, arg.replace(/^~/, world.home)),
          recursive,
          command,
        });
      }
    }
  }
  return reading;
}
