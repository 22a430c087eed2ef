import { expect, test } from 'vitest';
import { compilePolicy, judge } from './engine';
import { EXAMPLE_WORLD } from './rules/examples';

const PATCH = `*** Begin Patch
*** Add File: docs/new.md
+Fresh
+text
*** Update File: src/app.ts
*** Move to: src/main.ts
@@ function start
 unchanged
-gone
+console.log(1)
*** Delete File: package-lock.json
*** End Patch`;

test.each([
  [{ tool: 'Write' }, true],
  [{ tool: 'Write', field: 'content', any: ['^Fresh\\ntext$'] }, true],
  [{ tool: 'Write', field: 'file_path', any: ['/src/main\\.ts$'] }, true],
  [{ tool: 'Write|Edit', field: 'file_path', any: ['/package-lock\\.json$'] }, true],
  [{ field: 'file_path', any: [`^${EXAMPLE_WORLD.workspace}/src/app`] }, true],
  [{ tool: 'Edit', field: 'new_string', any: ['console\\.log'] }, true],
  [{ tool: 'Edit', field: 'old_string', any: ['gone'] }, true],
  [{ tool: 'Edit', field: 'file_path', any: ['.'], unless: ['/src/'] }, true],
  [{ tool: 'apply_patch', any: ['Delete File'] }, true],
  [{ tool: 'Edit', field: 'new_string', any: ['gone|unchanged|Fresh'] }, false],
  [{ tool: 'Write', field: 'file_path', any: ['.'], unless: ['/(src|docs)/'] }, false],
  [{ tool: 'Read' }, false],
  [{ tool: 'Bash', any: ['console'] }, false],
])('on a Codex patch, the rule %j fires: %s', (rule, fires) => {
  for (const command of [PATCH, PATCH.replaceAll('\n', '\r\n')]) {
    const call = { tool: 'apply_patch', input: { command }, cwd: EXAMPLE_WORLD.workspace };
    const { hits, errors } = judge(call, compilePolicy({ rules: [{ id: 'rule', ...rule }] }), EXAMPLE_WORLD);
    expect(errors).toEqual([]);
    expect(hits).toHaveLength(fires ? 1 : 0);
  }
});
