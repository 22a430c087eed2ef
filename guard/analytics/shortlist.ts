import { literal } from '@/common/text';
import { editsInPatch } from '../patch';
import type { CompiledRule } from '../rules/compile';
import { mayMatch } from '../rules/pattern';
import { textSubjects } from '../rules/subjects';
import type { ToolCall } from '../types';
import type { World } from '../world';

/** Regex rules that look at the same text. None can match a text that holds none of `words`. */
interface View {
  rules: CompiledRule[];
  words: RegExp;
}

/** Finds the few rules that may fire on a call, in time that hardly grows with the number of rules. */
export class Shortlist {
  readonly #always: CompiledRule[] = [];
  readonly #views: View[];

  constructor(private readonly rules: CompiledRule[]) {
    const byView = new Map<string, CompiledRule[]>();
    for (const rule of rules) {
      const needsWords = rule.any.length > 0 && rule.any.every(({ needs }) => needs.length > 0);
      if (needsWords) byView.set(rule.view, [...(byView.get(rule.view) ?? []), rule]);
      else this.#always.push(rule);
    }
    this.#views = [...byView.values()].map((same) => {
      const words = new Set(same.flatMap(({ any }) => any.flatMap(({ needs }) => needs[0] ?? [])));
      return { rules: same, words: new RegExp([...words].sort().map(literal).join('|')) };
    });
  }

  for(call: ToolCall, world: World): CompiledRule[] {
    // The engine also looks at each edit inside a patch.
    if (editsInPatch(call).length > 0) return this.rules;
    return this.#always.concat(
      ...this.#views.map(({ rules, words }) => {
        const subjects = textSubjects(rules[0]?.source ?? {}, call, world);
        const text = subjects.map(({ lowerCase }) => lowerCase).join('\n');
        return words.test(text) ? rules.filter(({ any }) => any.some((pattern) => mayMatch(pattern, text))) : [];
      }),
    );
  }
}
