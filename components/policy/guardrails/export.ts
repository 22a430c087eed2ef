import { builtInRules } from '@/common/policy/expand';
import { INSTALLS_PACK } from '@/common/policy/names';
import { download } from '@/components/browser/download';
import type { Catalog, Guardrails } from '@/server/console/policy/schemas';

/** In a file, `extends` says what Tool approvals says here. */
export function exportRules(content: Guardrails, catalog: Catalog, asksBeforeInstalls: boolean): void {
  const builtIn = builtInRules(content, catalog);
  const needsPack = asksBeforeInstalls || content.rules.some(({ id }) => builtIn.get(id)?.pack === INSTALLS_PACK);
  const packs = [...content.extends.filter((pack) => pack !== INSTALLS_PACK), ...(needsPack ? [INSTALLS_PACK] : [])];
  const text = `${JSON.stringify({ extends: packs, rules: content.rules }, null, 2)}\n`;
  download('guardrails.json', new Blob([text], { type: 'application/json' }));
}
