import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Upload } from './upload';

/** One request from the session, and the way to the git host for it. */
export interface Exchange {
  method: string;
  /** Its address on the git host. */
  url: URL;
  upload: Upload;
  response: ServerResponse;
  /** Aborts when the client has gone. */
  signal: AbortSignal;
  /** Sends the request on, with the token if it is due. */
  forward(): Promise<IncomingMessage>;
  /** A request of our own, as the same user. */
  get(url: URL): Promise<IncomingMessage>;
  /** Gives the client the host's reply, or that reply with another body. */
  answer(reply: IncomingMessage, body?: string): Promise<void>;
  /** Whether the text holds the token, in any form in which it was sent. */
  holdsToken(text: string): boolean;
}
