export const AUDIT_ACTIONS = [
  'call.judged',
  'request.decided',
  'deny.allowed',
  'policy.saved',
  'session.launched',
  'session.resumed',
  'session.stopped',
  'session.typed',
  'project.added',
  'project.changed',
  'project.removed',
  'value.stored',
  'value.removed',
  'agent.installed',
  'person.joined',
  'person.invited',
] as const;
export type AuditAction = (typeof AUDIT_ACTIONS)[number];
