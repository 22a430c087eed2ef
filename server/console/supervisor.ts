import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { Refusal } from '../errors';
import type { ConsoleStart, JobInput, JobMessage, JobName, JobResults } from '../protocol/supervisor';

export const NO_ROOT =
  'Sessions are off, because creating Linux accounts needs root. Start Agent Guard as root, or as a user with sudo.';

/** The console's only way to have something done as root. */
export class Supervisor {
  constructor(
    private readonly socket: string,
    /** Absent without root. */
    readonly abilities: ConsoleStart['supervisor'],
  ) {}

  run<Name extends JobName>(
    job: Name,
    input: JobInput<Name>,
    onProgress?: (text: string) => void,
  ): Promise<JobResults[Name]> {
    return new Promise((resolve, reject) => {
      if (!this.abilities) throw new Refusal('unavailable', NO_ROOT);
      const gone = (): void =>
        reject(new Refusal('unavailable', 'The supervisor is not answering. Try again in a moment.'));
      const connection = connect(this.socket);
      connection.write(`${JSON.stringify({ job, input })}\n`);
      createInterface(connection)
        .on('line', (line) => {
          const message: JobMessage | undefined = line.endsWith('}') ? JSON.parse(line) : undefined;
          if (message?.type === 'progress') onProgress?.(message.text);
          if (message?.type === 'done') resolve(message.result as JobResults[Name]);
          if (message?.type === 'failed') reject(new Refusal(message.code, message.message));
        })
        .on('error', gone)
        .on('close', gone);
    });
  }
}
