import type { Logger } from 'pino';
import type { WebSocket } from 'ws';
import type { Actor } from '@/common/permissions';
import type { Layout } from '../protocol/layout';
import type { Settings } from '../settings';
import type { Auth } from './access/auth';
import type { BacktestRun } from './backtests/backtests';
import type { Db } from './database/client';
import type { KeeperLinks } from './keepers/links';
import type { Browsers } from './live/browsers';
import type { LiveUpdates } from './live/updates';
import type { PortPool } from './preview/port-pool';
import type { SuggestionSearch } from './suggestions/search';
import type { Supervisor } from './supervisor';

/** All that a running console holds. */
export interface App {
  settings: Settings;
  layout: Layout;
  log: Logger;
  db: Db;
  auth: Auth;
  /** This install's secret, from which its keys are derived. */
  secret: string;
  /** Set until there is an owner. */
  setupToken?: string;
  supervisor: Supervisor;
  keepers: KeeperLinks;
  browsers: Browsers;
  live: LiveUpdates;
  previewPorts: PortPool;
  /** The latest of each person. */
  backtests: Map<string, BacktestRun>;
  suggestions: SuggestionSearch;
}

/** What a service takes: it checks the permission, writes and audits in one transaction, then publishes the change. */
export interface Context {
  app: App;
  actor: Actor;
  /** Absent for a token. */
  signIn?: { id: string; expiresAt: Date };
}

export interface SocketRoute {
  /** It may hold one `:id`. */
  path: string;
  /** Refuses by throwing. Otherwise returns what to do with the socket. */
  accept(context: Context, id: string): Promise<(socket: WebSocket) => void>;
}
