import { posix } from 'node:path';
import { readCall } from '../reader';
import { withoutScripts } from '../scripts/findings';
import type { ToolCall } from '../types';
import type { World } from '../world';
import { fromText, isWithinAny } from './paths';

/** Whether a call itself spelled out that it would delete or write a path, or a folder above it. A pattern or a script does not. */
export function namedBy(call: ToolCall, world: World): (path: string) => boolean {
  let named: Set<string> | undefined;
  const read = (): Set<string> => {
    const effects = withoutScripts(readCall(call, world)).effects.filter(
      ({ kind }) => kind === 'delete' || kind === 'write',
    );
    // The guard knows nothing of an MCP tool but its arguments.
    const values = call.tool === 'Bash' ? [] : Object.values(call.input).filter((value) => typeof value === 'string');
    const files = [...effects.map(({ path }) => path.text), ...values];
    const paths = files.map((file) => posix.relative(world.workspace, posix.resolve(call.cwd, file)));
    return new Set(paths.filter(Boolean).map(fromText));
  };
  return (path) => {
    named ??= read();
    return isWithinAny(path, named);
  };
}
