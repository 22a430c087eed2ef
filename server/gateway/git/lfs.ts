// Git LFS asks the git host where to send or fetch each file: see docs/api/batch.md in its repository.
import { isRecord } from '@/guard/json';
import type { Exchange } from './exchange';
import { readReply } from './replies';

const MAX_BATCH_BYTES = 16 * 1024 * 1024;
/** Git LFS asks for 100 files at a time. */
const MAX_REMEMBERED = 10_000;

export class LfsTransfers {
  /** Where the git host has said to send files. */
  readonly #named = new Set<string>();

  /** Such a request changes nothing that anyone sees until a push refers to it. */
  isTransfer({ method, url }: Exchange): boolean {
    return this.#named.has(url.href) || (method === 'POST' && url.pathname.endsWith('/info/lfs/locks/verify'));
  }

  /** Some hosts repeat the request's credentials in their answer, for the client to send with each file. */
  async carryBatch({ forward, answer, holdsToken }: Exchange, inSandbox: (address: string) => string): Promise<void> {
    const reply = await forward();
    if (reply.statusCode !== 200) return answer(reply);
    const batch = JSON.parse(String(await readReply(reply, MAX_BATCH_BYTES)), (key, value) => {
      if (key === 'header' && isRecord(value))
        return Object.fromEntries(Object.entries(value).filter(([, text]) => !holdsToken(String(text))));
      if (key !== 'href') return value;
      this.#remember(value);
      return inSandbox(value);
    });
    return answer(reply, JSON.stringify(batch));
  }

  #remember(address: string): void {
    this.#named.add(new URL(address).href);
    const [oldest = ''] = this.#named;
    if (this.#named.size > MAX_REMEMBERED) this.#named.delete(oldest);
  }
}
