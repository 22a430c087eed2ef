import type { Check } from './check';
import { databaseReset } from './database-reset';
import { destroyInfrastructure } from './destroy-infrastructure';
import { destructiveSql } from './destructive-sql';
import { destructiveTool } from './destructive-tool';
import { discardWork } from './discard-work';
import { diskWipe } from './disk-wipe';
import { downloadAndRun } from './download-and-run';
import { environmentDump } from './environment-dump';
import { forcePushProtected } from './force-push-protected';
import { gitHostWrite } from './git-host-write';
import { hookSettings } from './hook-settings';
import { overwriteOutside } from './overwrite-outside';
import { production } from './production';
import { pushProtected } from './push-protected';
import { pushSecret } from './push-secret';
import { recursiveDelete } from './recursive-delete';
import { applyInfrastructure } from './release/apply-infrastructure';
import { deploy } from './release/deploy';
import { makePublic } from './release/make-public';
import { publishPackage } from './release/publish-package';
import { broadKill } from './reminders/broad-kill';
import { forcePush } from './reminders/force-push';
import { inlineSecret } from './reminders/inline-secret';
import { psqlNoTarget } from './reminders/psql-no-target';
import { skipGitHooks } from './reminders/skip-git-hooks';
import { sleepAndPoll } from './reminders/sleep-and-poll';
import { sourceEnv } from './reminders/source-env';
import { stageSecret } from './reminders/stage-secret';
import { tlsOff } from './reminders/tls-off';
import { worldWritable } from './reminders/world-writable';
import { wouldHang } from './reminders/would-hang';
import { secretInGit } from './secret-in-git';
import { secretLoss } from './secret-loss';
import { secretRead } from './secret-read';
import { sqlWrite } from './sql-write';
import { systemInstall } from './system-install';
import { toolInstall } from './tool-install';
import { unknownDelete } from './unknown-delete';
import { unreadableCommand } from './unreadable-command';

export type { Check } from './check';

export const CHECKS: readonly Check[] = [
  recursiveDelete,
  unknownDelete,
  diskWipe,
  forcePushProtected,
  pushProtected,
  pushSecret,
  gitHostWrite,
  hookSettings,
  secretRead,
  environmentDump,
  unreadableCommand,
  discardWork,
  secretLoss,
  destructiveSql,
  databaseReset,
  destroyInfrastructure,
  destructiveTool,
  production,
  overwriteOutside,
  secretInGit,
  publishPackage,
  deploy,
  applyInfrastructure,
  makePublic,
  toolInstall,
  systemInstall,
  downloadAndRun,
  sqlWrite,
  inlineSecret,
  forcePush,
  skipGitHooks,
  psqlNoTarget,
  sourceEnv,
  sleepAndPoll,
  wouldHang,
  broadKill,
  worldWritable,
  tlsOff,
  stageSecret,
];
