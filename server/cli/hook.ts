import { AGENTS, type AgentId } from '@/guard/agents';
import { MAX_PAYLOAD_BYTES, TOO_LARGE } from '@/guard/hook/serve';
import { startResident } from '@/guard/standalone/resident';
import { respond } from '@/guard/standalone/respond';
import { callerSettings } from './rules';

/** Input that has not ended by then is judged as far as it got. */
const INPUT_MS = 1500;

export async function hook({ agent, start }: { agent: AgentId; start?: string }): Promise<void> {
  const payload = await readInput();
  const reply =
    payload.length > MAX_PAYLOAD_BYTES ? TOO_LARGE : await respond(payload, AGENTS[agent], callerSettings());
  process.exitCode = reply.code;
  if (reply.stdout) process.stdout.write(reply.stdout);
  if (reply.stderr) process.stderr.write(reply.stderr);
  try {
    if (start) startResident(start);
  } catch {
    // Without a resident the guard is slower and no less strict. `doctor` reports it.
  }
}

function readInput(): Promise<Buffer> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    // On a stalled machine the timer may come due with input waiting, which is read before an immediate runs.
    const timer = setTimeout(() => setImmediate(finish), INPUT_MS);
    function finish(): void {
      clearTimeout(timer);
      process.stdin.destroy();
      resolve(Buffer.concat(chunks));
    }
    process.stdin.on('end', finish).on('error', finish);
    process.stdin.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_PAYLOAD_BYTES) finish();
    });
  });
}
