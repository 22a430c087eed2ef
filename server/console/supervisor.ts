import { connect } from 'node:net';
import { boundedLines } from '@/guard/lines';
import { Refusal } from '../errors';
import type {
  ConsoleStart,
  OperationInput,
  OperationMessage,
  OperationName,
  OperationResults,
} from '../protocol/supervisor';

export const NO_ROOT =
  'Sessions are off, because creating Linux accounts needs root. Start Agent Guard as root, or as a user with sudo.';

/** The console's only way to have something done as root. */
export class Supervisor {
  constructor(
    private readonly socket: string,
    /** Absent without root. */
    readonly abilities: ConsoleStart['supervisor'],
  ) {}

  async run<Name extends OperationName>(
    operation: Name,
    input: OperationInput<Name>,
    onProgress?: (text: string) => void,
  ): Promise<OperationResults[Name]> {
    if (!this.abilities) throw new Refusal('unavailable', NO_ROOT);
    const connection = connect(this.socket).end(JSON.stringify({ operation, input }));
    let cause: unknown;
    try {
      for await (const line of boundedLines(connection, Number.POSITIVE_INFINITY)) {
        const message: OperationMessage = JSON.parse(line ?? '');
        if (message.type === 'done') return message.result as OperationResults[Name];
        if (message.type === 'failed') throw new Refusal(message.code, message.message);
        onProgress?.(message.text);
      }
    } catch (error) {
      if (error instanceof Refusal) throw error;
      cause = error;
    }
    throw Object.assign(new Refusal('unavailable', 'The supervisor is not answering. Try again in a moment.'), {
      cause,
    });
  }
}
