import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { RELEASE_COMMAND } from '../sandbox/limits/control-groups';
import { DELEGATED_VARIABLE, isRoot, NETWORK_VARIABLES, pickVariables, readSettings, SETTING_NAMES } from '../settings';
import { UNIT } from '../supervisor/purge';
import { rerunAsRoot } from './root';

/** Anyone can read a unit, and a proxy's address may hold a password. */
const PRIVATE_VARIABLES = '/etc/agent-guard.env';

export async function service({ print }: { print?: boolean }): Promise<void> {
  const { data } = readSettings();
  const variables = pickVariables(SETTING_NAMES);
  if (variables.AGENT_GUARD_DATA) variables.AGENT_GUARD_DATA = data;
  const unit = unitFor([process.execPath, path.join(import.meta.dirname, '../bin/agent-guard.js'), 'serve'], variables);
  if (print) return console.log(unit);

  if (!existsSync('/run/systemd/system')) throw new Error('systemd is not running here. Add --print to see the unit.');
  if (!isRoot()) await rerunAsRoot('to install a systemd unit');
  const network = Object.entries(pickVariables(NETWORK_VARIABLES)).map(
    ([name, value]) => `${name}=${JSON.stringify(value)}\n`,
  );
  writeFileSync(PRIVATE_VARIABLES, network.join(''), { mode: 0o600 });
  writeFileSync(`/etc/systemd/system/${UNIT}`, `${unit}\n`);
  for (const args of [['daemon-reload'], ['enable', UNIT], ['restart', UNIT]])
    execFileSync('systemctl', args, { stdio: 'inherit' });
  console.log(`Started ${UNIT}. Its address, and the set-up link of a new install, are in: journalctl -u ${UNIT}`);
}

function unitFor(command: string[], variables: Record<string, string>): string {
  // systemd reads C escapes within quotes, and expands % everywhere and $ in a command.
  const quoted = (text: string): string => JSON.stringify(text).replaceAll('%', '%%');
  const commandLine = (words: string[]): string => words.map((word) => quoted(word).replaceAll('$', '$$$$')).join(' ');
  return `[Unit]
Description=Agent Guard
# HOST may be an address that the machine does not have until then.
Wants=network-online.target
After=network-online.target

[Service]
ExecStart=${commandLine(command)}
${Object.entries(variables)
  .map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}\n`)
  .join('')}EnvironmentFile=-${PRIVATE_VARIABLES}
Restart=always
# With the default of 100 ms, five failed starts in a row would make systemd give up for good.
RestartSec=5
# Sessions stay in this unit's control group, and must outlive a restart or one agent's running out of memory.
KillMode=process
OOMPolicy=continue
# Each account has its own limit.
TasksMax=infinity
# Each session gets a control group beneath this one. These three lines go together.
Delegate=memory pids
Environment=${DELEGATED_VARIABLE}=1
ExecStopPost=-${commandLine(RELEASE_COMMAND)}

[Install]
WantedBy=multi-user.target`;
}
