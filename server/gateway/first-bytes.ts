// Reads which host a client says it is talking to. One server often answers for many names, so the address is not enough.

/** More than any ClientHello or request head. */
const MAX_BYTES = 128 * 1024;
const TLS = { handshake: 22, recordHeader: 5, messageHeader: 4, versionAndRandom: 34, serverName: 0 };
const REQUEST_LINE = /^\s*([A-Z-]+) +(\S+) +HTTP\/1\.\d\r?\n/;
/** The start of a request line. Only common methods count, as other protocols also begin with a word in capitals. */
const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS', 'CONNECT'];

/** The names are empty where the client gave none, or speaks neither TLS nor HTTP. */
export type Claim = { names: string[] } | 'incomplete' | 'malformed';

export function readClaim(bytes: Buffer): Claim {
  const isTls = bytes[0] === TLS.handshake && (bytes[1] ?? 3) === 3;
  const claim = isTls ? readTls(bytes) : readHttp(bytes.toString('latin1'));
  return claim === 'incomplete' && bytes.length > MAX_BYTES ? 'malformed' : claim;
}

/** A ClientHello may be spread over several records. */
function readTls(bytes: Buffer): Claim {
  const fragments: Buffer[] = [];
  for (let at = 0; at + TLS.recordHeader <= bytes.length && bytes[at] === TLS.handshake; ) {
    const end = at + TLS.recordHeader + bytes.readUInt16BE(at + 3);
    fragments.push(bytes.subarray(at + TLS.recordHeader, end));
    at = end;
  }
  const message = Buffer.concat(fragments);
  if (message.length < TLS.messageHeader) return 'incomplete';
  const end = TLS.messageHeader + message.readUIntBE(1, 3);
  if (message.length < end) return 'incomplete';
  try {
    return { names: serverNames(message.subarray(TLS.messageHeader + TLS.versionAndRandom, end)) };
  } catch {
    return 'malformed';
  }
}

/** RFC 8446, section 4.1.2, and RFC 6066, section 3. It throws where a length points past the end. */
function serverNames(hello: Buffer): string[] {
  // The session id, the cipher suites and the compression methods.
  const rest = [1, 2, 1].reduce((bytes, lengthBytes) => splitVector(bytes, lengthBytes)[1], hello);
  if (rest.length === 0) return [];
  return entries(splitVector(rest, 2)[0], 2)
    .filter(({ type }) => type === TLS.serverName)
    .flatMap(({ data }) => entries(splitVector(data, 2)[0], 1))
    .map(({ data }) => data.toString('latin1'));
}

function entries(list: Buffer, typeBytes: number): { type: number; data: Buffer }[] {
  const found = [];
  for (let unread = list; unread.length > 0; ) {
    const [data, rest] = splitVector(unread.subarray(typeBytes), 2);
    found.push({ type: unread.readUIntBE(0, typeBytes), data });
    unread = rest;
  }
  return found;
}

/** A vector begins with its length. Returns its content, and what follows it. */
function splitVector(bytes: Buffer, lengthBytes: number): [Buffer, Buffer] {
  const end = lengthBytes + bytes.readUIntBE(0, lengthBytes);
  if (end > bytes.length) throw new RangeError('A vector is longer than its message');
  return [bytes.subarray(lengthBytes, end), bytes.subarray(end)];
}

function readHttp(text: string): Claim {
  const [, method, target = ''] = REQUEST_LINE.exec(text) ?? [];
  if (!method) {
    const mayBecomeOne = METHODS.some((name) => `${name} `.startsWith(text.slice(0, name.length + 1)));
    return mayBecomeOne && !text.includes('\n') ? 'incomplete' : { names: [] };
  }
  const headEnd = text.trimStart().search(/\n\r?\n/);
  if (headEnd < 0) return 'incomplete';
  const head = text.trimStart().slice(0, headEnd);
  const hosts = [...head.matchAll(/^host:(.*)/gim)].map(([, host = '']) => host.trim());
  const inTarget = method === 'CONNECT' ? target : /^\w+:\/\/([^/?#]*)/.exec(target)?.[1];
  return { names: [...hosts, inTarget ?? ''].filter(Boolean).map((host) => host.replace(/:\d*$/, '')) };
}
