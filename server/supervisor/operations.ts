import { once } from 'node:events';
import { chmodSync, chownSync, rmSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { json } from 'node:stream/consumers';
import * as z from 'zod';
import { messageOf } from '@/guard/errors';
import { Refusal } from '../errors';
import {
  OPERATION_SCHEMAS,
  type OperationInput,
  type OperationMessage,
  type OperationName,
  type OperationResults,
} from '../protocol/supervisor';
import { awaitDurableJob, runAccountJob, runDurableJob } from './account-jobs';
import { retireAccount } from './accounts';
import { bundleFile, bundleRepository } from './bundles';
import { type Host, removeTree } from './host';
import { installAgent } from './installs';
import { endSession, removeSessionFiles, sessionIds, sessionRecords, startKeeper } from './keepers';
import { installPackages } from './packages';
import { removeUnused } from './runtime';
import { removeSessionHome } from './sandboxes';

type Progress = (text: string) => void;
type Operations = {
  [Name in OperationName]: (
    host: Host,
    input: OperationInput<Name>,
    progress: Progress,
  ) => Promise<OperationResults[Name]>;
};

const OPERATIONS: Operations = {
  startKeeper,
  endSession: ({ layout }, { sessionId }) => endSession(layout, sessionId),
  removeSessionTmp: ({ layout }, { sessionId }) => removeTree(layout.session(sessionId).tmp),
  removeSessionFiles: async (host, { sessionId }) => {
    await removeSessionFiles(host, sessionId);
    await removeUnusedRuntimes(host);
  },
  removeSessionHome,
  removeStraySessions: async (host, { running }) => {
    for (const id of sessionIds(host.layout)) if (!running.includes(id)) await removeSessionFiles(host, id);
    await removeUnusedRuntimes(host);
  },
  runAccountJob,
  runDurableJob,
  awaitDurableJob: ({ layout }, { id }) => awaitDurableJob(layout, id),
  removeJobReply: async ({ layout }, { id }) => rmSync(layout.jobReply(id), { force: true }),
  bundleRepository: ({ layout }, input) => bundleRepository(layout, input),
  removeBundle: async ({ layout }, { projectId }) => rmSync(bundleFile(layout, projectId), { force: true }),
  installAgent,
  installPackages: (_host, input) => installPackages(input),
  retireAccount: ({ layout }, { personId }) => retireAccount(layout, personId),
};

const requestSchema = z.object({ operation: z.keyof(z.object(OPERATION_SCHEMAS)), input: z.unknown() });

/** Only the console's account can open the socket. */
export async function serveOperations(host: Host, consoleUid: number): Promise<Server> {
  const file = host.layout.supervisorSocket;
  rmSync(file, { force: true });
  const server = createServer({ allowHalfOpen: true }, (socket) => void answer(host, socket)).listen(file);
  await once(server, 'listening');
  chmodSync(file, 0o600);
  chownSync(file, consoleUid, consoleUid);
  return server;
}

function removeUnusedRuntimes({ layout, runtime }: Host): Promise<void> {
  return removeUnused(layout.runtimes, [runtime.folder, ...sessionRecords(layout).map((record) => record.runtime)]);
}

async function answer(host: Host, socket: Socket): Promise<void> {
  const send = (message: OperationMessage): void => void socket.write(`${JSON.stringify(message)}\n`);
  // An operation goes on to its end even if the console has died meanwhile.
  socket.on('error', () => socket.destroy());
  try {
    const { operation, input } = requestSchema.parse(await json(socket.iterator({ destroyOnReturn: false })));
    send({ type: 'done', result: await perform(host, operation, input, (text) => send({ type: 'progress', text })) });
  } catch (error) {
    send({ type: 'failed', code: error instanceof Refusal ? error.code : 'unavailable', message: messageOf(error) });
  }
  socket.end();
}

function perform<Name extends OperationName>(
  host: Host,
  operation: Name,
  input: unknown,
  progress: Progress,
): Promise<OperationResults[Name]> {
  return OPERATIONS[operation](host, OPERATION_SCHEMAS[operation].parse(input) as OperationInput<Name>, progress);
}
