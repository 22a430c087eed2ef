import { CLIS } from '@/common/agents';
import { commandCheck } from '../check';

const AGENT_PROGRAMS = CLIS.map(({ program }) => program).join('|');
const SHARED_NAME = new RegExp(`^(?:node|python[\\d.]*|ruby|java|bash|sh|zsh|npm|tmux|ssh|${AGENT_PROGRAMS})$`);

export const broadKill = commandCheck('broad-kill', 'Kills every process with a common name', (command) => {
  const { name, remote } = command;
  if ((name !== 'pkill' && name !== 'killall') || remote) return false;
  const { operands } = command.options;
  return (
    (operands.length === 0 || operands.some((each) => each.matches(SHARED_NAME))) &&
    'It also ends processes that others started.'
  );
});
