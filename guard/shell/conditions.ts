import type { TestExpression } from 'unbash';
import type { Condition } from '../reader/reading';
import { expandText } from './expansion';
import { resolvePath } from './paths';
import type { Frame, Shell } from './state';
import { compareNumbers, isTrue, matchesWords } from './truth';

type Conditions = readonly Condition<string>[];

/** What follows from a command's success, and from its failure. */
export interface Outcome {
  ifTrue: Conditions;
  ifFalse: Conditions;
  /** Whether it succeeds, where that is known. */
  succeeds?: boolean;
}

export const TELLS_NOTHING: Outcome = { ifTrue: [], ifFalse: [] };

/** To forget a condition is safe: it only makes a command seem to run more often. */
const MOST_CONDITIONS = 32;

export function both(first: Conditions, second: Conditions): Conditions {
  return second.length === 0 ? first : [...first, ...second].slice(-MOST_CONDITIONS);
}

export function settled(succeeds: boolean | undefined): Outcome {
  return { ...TELLS_NOTHING, succeeds };
}

export function outcomeOf(condition: Condition<string>, shell?: Shell): Outcome {
  const succeeds = shell && isTrue(condition, shell);
  return { ifTrue: [condition], ifFalse: [{ ...condition, holds: !condition.holds }], succeeds };
}

export function negated({ ifTrue, ifFalse, succeeds }: Outcome): Outcome {
  return { ifTrue: ifFalse, ifFalse: ifTrue, succeeds: succeeds === undefined ? undefined : !succeeds };
}

export function and(left: Outcome, right: Outcome): Outcome {
  const succeeds = right.succeeds === false ? false : left.succeeds && right.succeeds;
  return { ifTrue: both(left.ifTrue, right.ifTrue), ifFalse: [], succeeds };
}

export function or(left: Outcome, right: Outcome): Outcome {
  return negated(and(negated(left), negated(right)));
}

export function fileExists(file: string, cwd: string): Outcome {
  return outcomeOf({ kind: 'exists', path: resolvePath(cwd, file), holds: true });
}

function equals(value: string, other: string, shell: Shell): Outcome {
  return outcomeOf({ kind: 'equals', value, choices: [other], holds: true }, shell);
}

/** Reads the arguments of `test`. */
export function testOutcome(words: string[], shell: Shell): Outcome {
  const isNegated = words[0] === '!';
  const outcome = plainTestOutcome(isNegated ? words.slice(1) : words, shell);
  return isNegated ? negated(outcome) : outcome;
}

function plainTestOutcome(words: string[], shell: Shell): Outcome {
  const [first = '', second = '', third = ''] = words;
  if (words.length === 1) return negated(equals(first, '', shell));
  if (words.length === 2) {
    if (['-e', '-f', '-r', '-s'].includes(first)) return fileExists(second, shell.cwd);
    if (first === '-z') return equals(second, '', shell);
    if (first === '-n') return negated(equals(second, '', shell));
  }
  if (words.length === 3) {
    if (second === '=' || second === '==') return equals(first, third, shell);
    if (second === '!=') return negated(equals(first, third, shell));
    return settled(second === '=~' ? matchesWords(first, third) : compareNumbers(first, second, third));
  }
  if (words.length === 7 && (words[3] === '-o' || words[3] === '-a')) {
    const join = words[3] === '-o' ? or : and;
    return join(plainTestOutcome(words.slice(0, 3), shell), plainTestOutcome(words.slice(4), shell));
  }
  return TELLS_NOTHING;
}

/** Reads what stands between `[[` and `]]`. */
export function expressionOutcome(node: TestExpression, shell: Shell, frame: Frame): Outcome {
  switch (node.type) {
    case 'TestUnary':
      return testOutcome([node.operator, expandText(node.operand, shell, frame)], shell);
    case 'TestBinary': {
      const value = expandText(node.left, shell, frame);
      const other = expandText(node.right, shell, frame);
      const isPattern = ['=', '==', '!='].includes(node.operator) && !/^["']/.test(node.right.text);
      if (!isPattern) return testOutcome([value, node.operator, other], shell);
      return outcomeOf({ kind: 'matches', value, choices: [other], holds: node.operator !== '!=' }, shell);
    }
    case 'TestLogical':
      return node.operands
        .map((operand) => expressionOutcome(operand, shell, frame))
        .reduce(node.operator === '&&' ? and : or);
    case 'TestNot': {
      const outcome = expressionOutcome(node.operand, shell, frame);
      return node.negations.length % 2 === 1 ? negated(outcome) : outcome;
    }
    case 'TestGroup':
      return expressionOutcome(node.expression, shell, frame);
  }
}
