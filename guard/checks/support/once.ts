import type { Reading } from '../../reader';
import type { World } from '../../world';

/** Shares one analysis between the checks that need it. */
export function oncePerReading<Result>(
  analyse: (reading: Reading, world: World) => Result,
): (reading: Reading, world: World) => Result {
  const results = new WeakMap<Reading, Result>();
  return (reading, world) => {
    const result = results.get(reading) ?? analyse(reading, world);
    results.set(reading, result);
    return result;
  };
}

/** For one call, which may name the same folder thousands of times. */
export function withRememberedPaths(world: World): World {
  const known = new Map<string, string>();
  return {
    ...world,
    realPath(file: string): string {
      const real = known.get(file) ?? world.realPath(file);
      known.set(file, real);
      return real;
    },
  };
}
