import { EXAMPLE_WORLD } from '../rules/examples';
import { imaginedWorld, type World } from '../world';

/** For a call whose session is unknown: its folder stands for the workspace. */
export function worldAround(cwd: string): World {
  const home = /^(?:\/(?:home|Users)\/[^/]+|\/root(?=\/|$))/.exec(cwd)?.[0] ?? EXAMPLE_WORLD.home;
  return imaginedWorld({ workspace: cwd, home });
}
