import type { App } from './app';
import { localOnlyFix } from './people/local-only';
import { NO_ROOT } from './supervisor';

/** What the person who started the console reads. */
export function greeting({ settings, supervisor, setupToken }: App): string {
  const lines = [`Agent Guard is running at ${settings.url}`, `Its data is in ${settings.data}`];
  if (!supervisor.abilities) lines.push(NO_ROOT);
  else if (!supervisor.abilities.namespaces)
    lines.push(
      'Namespaces are not available here, so sessions are kept apart by their Linux accounts alone.',
      `  ${supervisor.abilities.namespacesFault}`,
    );
  const fix = localOnlyFix(settings);
  if (fix)
    lines.push(
      'Only this machine can connect. To open it to your network, start it again with these settings added:',
      `  ${fix}`,
    );
  if (setupToken)
    lines.push(
      '',
      'Open this link to create the first owner. It works once:',
      `  ${settings.url}/setup?token=${setupToken}`,
    );
  return `\n${lines.join('\n')}\n`;
}
