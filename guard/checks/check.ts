import * as z from 'zod';
import type { Command, Effect, Reading } from '../reader';
import type { Finding } from '../types';
import type { World } from '../world';

/** A built-in analysis. It only finds things; the rule that names it chooses the action. */
export interface Check<Options = unknown> {
  id: string;
  /** What it finds, in plain words. */
  title: string;
  /** Parses a rule's `options`, or `{}` where it has none. The editor builds its form from the descriptions. */
  options: z.ZodType<Options>;
  inspect(reading: Reading, options: Options, world: World): Finding[];
}

export function defineCheck<Options>(check: Check<Options>): Check<Options> {
  return check;
}

export const NO_OPTIONS = z.strictObject({});

/** A check that looks at each command by itself. `describe` says what is wrong with one, if anything. */
export function commandCheck(
  id: string,
  title: string,
  describe: (command: Command, reading: Reading, world: World) => string | false | undefined,
): Check {
  return {
    id,
    title,
    options: NO_OPTIONS,
    inspect(reading: Reading, _options: unknown, world: World): Finding[] {
      const findings: Finding[] = [];
      for (const command of reading.commands) {
        const detail = describe(command, reading, world);
        if (detail) findings.push({ subject: command.text, detail });
      }
      return findings;
    },
  };
}

/** A path for people, with its machine if that is another one. */
export function pathOf({ path, remote }: Pick<Effect, 'path' | 'remote'>): string {
  return remote ? `${remote.name}:${path}` : path.text;
}
