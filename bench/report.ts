export type Target = { atMost: number } | { atLeast: number };

/** Prints a figure beside its target. A miss makes the run exit 1. */
export function report(name: string, value: number, unit: string, target?: Target): void {
  const figure = `${name.padEnd(72)} ${value.toLocaleString('en', { maximumSignificantDigits: 3 }).padStart(9)} ${unit}`;
  if (!target) {
    console.log(`     ${figure}`);
    return;
  }
  const [met, bound] =
    'atMost' in target
      ? [value <= target.atMost, `at most ${target.atMost}`]
      : [value >= target.atLeast, `at least ${target.atLeast}`];
  console.log(`${met ? 'ok  ' : 'MISS'} ${figure} (${bound})`);
  if (!met) process.exitCode = 1;
}

export function percentile(samples: number[], percent: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * percent) / 100) - 1] ?? Number.NaN;
}

export async function millisecondsOf(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
