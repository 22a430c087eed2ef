// What the names in a command say about where it is aimed.

import { wordsIn } from '../../tables';

const PRODUCTION = /^(?:prod|production|prd|proddb)$/;
const REHEARSAL =
  /^(?:dev|development|staging|stage|stg|preview|sandbox|qa|uat|test|testing|testpypi|local|localhost|preprod|nonprod)$/;
/** Beside one of these, `prod` is what something else is modelled on. */
const LOOKALIKE = /^(?:non|pre|not|like|copy|clone|snapshot|dump|mock|fake|localhost)$/;

export function namesProduction(name: string): boolean {
  if (!/pro?d/i.test(name)) return false;
  const words = wordsIn(name);
  return words.some((word) => PRODUCTION.test(word)) && !words.some((word) => LOOKALIKE.test(word));
}

/** A stage that users do not see, or this machine. */
export function namesRehearsal(name: string): boolean {
  // `.dev` also ends the names of real registries.
  const words = wordsIn(name.replace(/\.dev\b/g, ''));
  return /\b127\.0\.0\.1\b|\bpr-\d/.test(name) || words.some((word) => REHEARSAL.test(word));
}

export function namesTests(name: string): boolean {
  return wordsIn(name).some((word) => /^(?:tests?|testing|testdb)$/.test(word)) && !namesProduction(name);
}
