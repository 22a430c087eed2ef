import { CLIS } from '@/common/agents';
import { Options } from '../../shell/options';
import { commandCheck } from '../check';

const AGENT_PROGRAMS = CLIS.map(({ program }) => program).join('|');
const SHARED_NAME = new RegExp(`^(?:node|python[\\d.]*|ruby|java|bash|sh|zsh|npm|tmux|ssh|${AGENT_PROGRAMS})$`);

export const broadKill = commandCheck(
  'broad-kill',
  'Kills every process with a common name',
  ({ name, args, remote }) => {
    if ((name !== 'pkill' && name !== 'killall') || remote) return false;
    const { operands } = new Options(args, '-u -P --signal');
    return (
      (operands.length === 0 || operands.some((each) => SHARED_NAME.test(each))) &&
      'It also ends processes that others started.'
    );
  },
);
