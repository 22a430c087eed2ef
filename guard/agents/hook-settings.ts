/**
 * A CLI runs the call when its hook times out, by a clock that also counts a freeze. So this is longer than the longest
 * wait for an approval, and the shim keeps the limits.
 */
export const HOOK_TIMEOUT_SECONDS = 25 * 60 * 60;

/** The `hooks` setting, which has one shape in all three CLIs: one command for every tool at each event. */
export function hooksFor(
  events: readonly string[],
  hook: { command: string; timeout: number; args?: string[]; name?: string; env?: Record<string, string> },
): Record<string, unknown[]> {
  return Object.fromEntries(events.map((event) => [event, [{ hooks: [{ type: 'command', ...hook }] }]]));
}
