import { printReview } from './output';
import { reviewRules } from './rules';

export function check(files: string[]): void {
  for (const file of files) printReview(reviewRules(file));
}
