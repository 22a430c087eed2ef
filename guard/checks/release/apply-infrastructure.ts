import { commandCheck } from '../check';

export const applyInfrastructure = commandCheck(
  'apply-infrastructure',
  'Applies changes to infrastructure',
  (command) => command.does('apply-infrastructure') && 'It changes real infrastructure.',
);
