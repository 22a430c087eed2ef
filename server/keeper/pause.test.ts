import { expect, test, vi } from 'vitest';
import { Pause } from './pause';

test('room on the disk does not wake an agent whose hook is silent', () => {
  const signalAgent = vi.fn();
  const pause = new Pause({ setPaused() {} }, signalAgent);
  pause.set('hook', true);
  pause.set('limit', true);
  pause.set('limit', false);
  expect(signalAgent).not.toHaveBeenCalledWith('SIGCONT');
  pause.set('hook', false);
  expect(signalAgent).toHaveBeenLastCalledWith('SIGCONT');
});
