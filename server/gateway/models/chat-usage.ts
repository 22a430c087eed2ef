// A streamed chat completion tells its usage only when asked to. So the gateway asks, and keeps the answer to itself.
import { Transform } from 'node:stream';
import { fieldsOf, isRecord, tryJson } from '@/guard/json';
import { Lines } from './lines';

/** The request with that option set. Undefined if it needs no change. */
export function askingForUsage(path: string, body: Buffer): Buffer | undefined {
  const request = path.endsWith('/completions') ? fieldsOf(tryJson(body.toString())) : {};
  const options = fieldsOf(request.stream_options);
  if (request.stream !== true || options.include_usage === true) return undefined;
  return Buffer.from(JSON.stringify({ ...request, stream_options: { ...options, include_usage: true } }));
}

/** The extra event has no choices, which would break a program that reads the first choice of each. */
export function withoutUsageEvent(): Transform {
  const lines = new Lines();
  let follows = false;
  const keeps = (line: string): boolean => {
    const isItsEnd = follows && line.trim() === '';
    follows = isUsageEvent(line);
    return !follows && !isItsEnd;
  };
  return new Transform({
    transform: (chunk: Buffer, _encoding, done) =>
      done(null, Buffer.from(lines.add(chunk).filter(keeps).join(''), 'latin1')),
    flush: (done) => done(null, Buffer.from(lines.rest, 'latin1')),
  });
}

function isUsageEvent(line: string): boolean {
  const { usage, choices } = fieldsOf(line.startsWith('data:') && tryJson(line.slice(5)));
  return isRecord(usage) && !(Array.isArray(choices) && choices.length > 0);
}
