// The keeper's end of `agent-guard checkpoints` and `agent-guard undo`. The agent has no other way to the store.
import type { Server } from 'node:net';
import { json } from 'node:stream/consumers';
import { runCommand } from '@/guard/checkpoints/commands';
import { messageOf } from '@/guard/errors';
import { type CommandReply, commandSchema } from '../../protocol/session-commands';
import type { Recorder } from '../recorder';
import type { Reporter } from '../reporter';
import type { Rewind } from './rewind';

const MAX_REQUEST_BYTES = 1024 * 1024;
const REQUEST_TIMEOUT_MS = 10_000;

interface CommandParts {
  rewind: Rewind;
  recorder: Recorder;
  reporter: Reporter;
}

export function serveCommands(server: Server, parts: CommandParts): void {
  server.on('connection', async (socket) => {
    socket
      .on('error', () => socket.destroy())
      .setTimeout(REQUEST_TIMEOUT_MS, () => socket.readable && socket.destroy());
    socket.on('readable', () => socket.bytesRead > MAX_REQUEST_BYTES && socket.destroy());
    const reply = await json(socket.iterator({ destroyOnReturn: false }))
      .then((request) => perform(request, parts))
      .catch((error: unknown): CommandReply => ({ failure: messageOf(error) }));
    socket.end(JSON.stringify(reply));
  });
}

async function perform(request: unknown, { rewind, recorder, reporter }: CommandParts): Promise<CommandReply> {
  const command = commandSchema.parse(request);
  if (!rewind.saver) throw new Error('This session has no checkout.');
  const shells = rewind.running.all.filter(({ call, hasEnded }) => call.tool === 'Bash' && !hasEnded);
  // One of them is the call that asks.
  if (command.name === 'undo' && shells.length > 1)
    throw new Error('Nothing was restored, because another call is running. Try again when it has ended.');
  const { text, undone } = await runCommand(rewind.saver.checkpoints, command);
  if (undone) {
    for (const shell of shells) shell.restored = true;
    const { checkpoint, previous, fileCount, git } = undone;
    const files = undone.files.map((file) => recorder.text(file, 200));
    reporter.report({ type: 'restored', checkpoint, restored: { previous, files, fileCount, git, movedAside: [] } });
  }
  return { text };
}
