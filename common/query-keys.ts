/**
 * The names under which pages cache what they fetch. A query's key starts with one of these, and may go on with its
 * filters. When the console announces a key, pages fetch again every query whose key starts with it.
 */
export const queryKeys = {
  me: ['me'],
  status: ['status'],
  people: ['people'],
  invites: ['people', 'invites'],
  tokens: ['tokens'],
  account: ['account'],
  variables: ['account', 'variables'],
  git: ['account', 'git'],
  signIns: ['account', 'agents'],
  teamKeys: ['team-keys'],
  agents: ['agents'],
  sandbox: ['sandbox'],
  projects: ['projects'],
  sessions: ['sessions'],
  everySession: ['session'],
  session: (id: string) => ['session', id] as const,
  inbox: ['inbox'],
  webhook: ['webhook'],
  policy: ['policy'],
  catalog: ['policy', 'catalog'],
  ruleHealth: ['policy', 'health'],
  history: ['history'],
  audit: ['audit'],
  usage: ['usage'],
  backtest: (id: string) => ['backtest', id] as const,

  // The console never announces these: they are costly to fetch, or do not change.
  hasOwner: ['has-owner'],
  link: ['link'],
  auditSearch: ['audit-search'],
  repositoryAccess: ['access'],
  snapshot: ['snapshot'],
  ports: ['ports'],
  changes: ['changes'],
  checkpoint: ['checkpoint'],
  unsavedWork: ['unsaved'],
  exceptions: ['exceptions'],
} as const;

type KeyOf<Entry> = Entry extends (id: string) => infer Key ? Key : Entry;

export type QueryKey = KeyOf<(typeof queryKeys)[keyof typeof queryKeys]>;
