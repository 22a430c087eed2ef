import type { IncomingMessage, ServerResponse } from 'node:http';
import { Transform } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { MIN_KNOWN_LENGTH } from '@/guard/secrets/known';
import { endToEnd } from '../forwarder';
import { KeyHider } from '../hide-keys';
import { ModelRefusal } from './refusal';

const DECODERS = new Map([
  ['gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);
/** A local model's key may be a word, such as `ollama`. In the model's own text, such a word must stay. */
const MIN_KEY_LENGTH = { inError: MIN_KNOWN_LENGTH, inAnswer: 20 };

export interface Relay {
  secrets: string[];
  /** What the body goes through, once it is decompressed. */
  steps: Transform[];
  /** Takes the place of a redirect's address. */
  location?: string;
}

export function isSuccess({ statusCode = 0 }: IncomingMessage): boolean {
  return statusCode >= 200 && statusCode < 300;
}

/** Passes each piece of a reply on as it comes, decompressed, and without the key. */
export function relayReply(reply: IncomingMessage, response: ServerResponse, relay: Relay): Promise<void> {
  const { 'content-encoding': encoding = 'identity', 'content-length': _length, ...headers } = endToEnd(reply);
  const decoder = DECODERS.get(encoding.toLowerCase());
  if (!decoder && encoding !== 'identity')
    throw new ModelRefusal(502, "The model's reply is compressed in a way that the gateway cannot read.");
  const shortest = isSuccess(reply) ? MIN_KEY_LENGTH.inAnswer : MIN_KEY_LENGTH.inError;
  const hider = new KeyHider(relay.secrets.filter(({ length }) => length >= shortest));
  const { location } = relay;
  response.writeHead(reply.statusCode ?? 502, hider.headers({ ...headers, ...(location && { location }) }));
  response.flushHeaders();
  return pipeline([reply, ...(decoder ? [decoder()] : []), hider.stream(), ...relay.steps, response]);
}

/** A step that only looks. */
export function watching(look: (chunk: Buffer) => void): Transform {
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      look(chunk);
      done(null, chunk);
    },
  });
}
