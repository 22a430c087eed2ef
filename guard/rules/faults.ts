import { type CompiledRule, compileFile } from './compile';
import { deadEnds } from './dead-ends';
import { exampleCall, judgeAsExample } from './examples';
import type { Fault } from './schemas';

/** All that is wrong with a rules file, failing examples included, each at its field. */
export function findFaults(file: unknown): Fault[] {
  const { rules, faults } = compileFile(file);
  const own = rules.filter(({ index }) => index !== undefined);
  return [
    ...faults.map(({ path, message }) => ({ path, message })),
    ...own.flatMap((rule) => [...deadEndFaults(rule), ...exampleFaults(rule)]),
  ];
}

function deadEndFaults({ source, index }: CompiledRule): Fault[] {
  return deadEnds(source).map(({ path, message }) => ({ path: `rules.${index}.${path}`, message }));
}

function exampleFaults(rule: CompiledRule): Fault[] {
  const faults: Fault[] = [];
  for (const list of ['should_fire', 'should_not_fire'] as const) {
    for (const [position, example] of (rule.source.examples?.[list] ?? []).entries()) {
      const path = `rules.${rule.index}.examples.${list}.${position}`;
      const { hits, errors } = judgeAsExample(exampleCall(rule.source, example), [rule]);
      // A regex that hangs would hang on the next example too.
      if (errors[0]) return [...faults, { path, message: errors[0].message }];
      if (hits.length > 0 === (list === 'should_fire')) continue;
      faults.push({ path, message: `The rule ${hits.length > 0 ? 'fires' : 'does not fire'} on: ${example}` });
    }
  }
  return faults;
}
