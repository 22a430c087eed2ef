// Time limits that count only the time in which this process could run. A clock also counts a freeze (SIGSTOP, a
// paused virtual machine), after which every ordinary timer fires before those who were frozen too can answer.

/** A freeze of any length counts as one tick. */
const TICK_MS = 500;

/** Like `setTimeout`, but it keeps no process alive. Returns the function that cancels it. */
export function setRunningTimeout(onTimeout: () => void, milliseconds: number): () => void {
  let timer: NodeJS.Timeout;
  function wait(left: number): void {
    timer = setTimeout(left > TICK_MS ? () => wait(left - TICK_MS) : onTimeout, Math.min(left, TICK_MS)).unref();
  }
  wait(milliseconds);
  return () => clearTimeout(timer);
}

/** The processor time that this process has used, in milliseconds. */
export function processorTime(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}
