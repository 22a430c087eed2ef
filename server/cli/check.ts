import { print } from './output';
import { reviewRules } from './rules';

export function check(files: string[]): void {
  for (const file of files) {
    const { sound, report } = reviewRules(file);
    print(`${sound ? '✓' : '✗'} ${report}`);
    if (!sound) process.exitCode = 1;
  }
}
