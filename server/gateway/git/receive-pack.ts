// The wire format of a push: see gitprotocol-pack(5) and gitprotocol-common(5).
import type { Upload } from './upload';

/** Of one push. Each is judged and recorded by itself. */
export const MAX_REFS = 1000;
const MAX_LINES = 100_000;
const MAX_SECTION_BYTES = 4 * 1024 * 1024;
/** Fits the smaller of git's two side bands. */
const BAND_BYTES = 995;
const BANDS = { data: 1, progress: 2 };
const FLUSH = Buffer.from('0000');

const ID = '(?:[0-9a-f]{64}|[0-9a-f]{40})';
const COMMAND = new RegExp(`^(${ID}) (${ID}) (refs/[^\\0-\\x20\\x7f]+)$`);
const SHALLOW = new RegExp(`^shallow (${ID})$`);

export class MalformedPush extends Error {}

/** `from` is absent for a new ref, and `to` for one that is deleted. The server checks `from`. */
export interface RefUpdate {
  ref: string;
  from?: string;
  to?: string;
}

/** All that comes before the pack. */
export interface PushHeader {
  updates: RefUpdate[];
  /** Where the sender's history ends. */
  shallow: string[];
  capabilities: string[];
  /** Of `git push -o`. */
  options: string[];
}

/** Throws on any line that it does not know, as the server might take that for a command. */
export async function readPushHeader(upload: Upload): Promise<PushHeader> {
  const packets = await readSection(upload);
  const capabilities = packets.flatMap((packet) => packet.split('\0')[1]?.trim().split(' ') ?? []);
  const lines = packets.map((packet) => packet.replace(/\0.*|\n$/s, ''));
  const shallow = lines.flatMap((line) => SHALLOW.exec(line)?.[1] ?? []);
  const commands = lines.includes('push-cert')
    ? commandsOfCertificate(packets.slice(shallow.length))
    : lines.filter((line) => !SHALLOW.test(line));
  if (commands.length > MAX_REFS) throw new MalformedPush(`One push can change at most ${MAX_REFS} refs.`);
  const options = commands.length > 0 && capabilities.includes('push-options') ? await readSection(upload) : [];
  return { updates: commands.map(updateOf), shallow, capabilities, options };
}

/** A signed push has its commands between the certificate's first empty line and its signature. */
function commandsOfCertificate([first = '', ...packets]: string[]): string[] {
  const certificate = /^(?:.+\n)+\n((?:[0-9a-f].*\n)+)-----BEGIN .*\n(?:[^ \n]*\n)*-----END .*\npush-cert-end\n$/;
  const commands = first.startsWith('push-cert\0') && certificate.exec(packets.join(''))?.[1];
  if (!commands) throw new MalformedPush("The push's certificate cannot be read.");
  return commands.trimEnd().split('\n');
}

function updateOf(line: string): RefUpdate {
  const [, from = '', to = '', ref] = COMMAND.exec(line) ?? [];
  if (!ref) throw new MalformedPush('The push holds a line that is no command.');
  const unlessZero = (id: string): string | undefined => (/[^0]/.test(id) ? id : undefined);
  return { ref, from: unlessZero(from), to: unlessZero(to) };
}

/** The packets up to the next flush. */
async function readSection(upload: Upload): Promise<string[]> {
  const packets: string[] = [];
  for (let bytes = 0; packets.length < MAX_LINES && bytes < MAX_SECTION_BYTES; ) {
    const prefix = String(await upload.read(4));
    if (prefix === '0000') return packets;
    const length = /^[0-9a-f]{4}$/.test(prefix) ? Number.parseInt(prefix, 16) - 4 : -1;
    const packet = length >= 0 && (await upload.read(length));
    if (!packet || packet.length < length) throw new MalformedPush('The push is cut short, or is no push.');
    packets.push(String(packet));
    bytes += length;
  }
  throw new MalformedPush("The push's list of refs is too long.");
}

/** The ids in the server's list of refs. */
export function advertisedIds(advertisement: Buffer): string[] {
  const ids = packetsIn(advertisement).flatMap((packet) => new RegExp(`^${ID}(?= )`).exec(String(packet)) ?? []);
  return [...new Set(ids)].filter((id) => /[^0]/.test(id));
}

/** For each ref in the server's report, `ok` or why it was refused. */
export function statusesIn(report: Buffer, header: PushHeader): Map<string, string> {
  const data = hasSideBand(header)
    ? Buffer.concat(packetsIn(report).flatMap((packet) => (packet[0] === BANDS.data ? packet.subarray(1) : [])))
    : report;
  const lines = packetsIn(data).map((packet) => /^(?:ok (\S+)|ng (\S+) (.*))/.exec(String(packet)) ?? []);
  return new Map(lines.map(([, accepted, refused, reason]) => [String(accepted ?? refused), reason ?? 'ok']));
}

/** What git prints after `remote:`. Empty text only keeps the connection alive. */
export function progress(text: string, header: PushHeader): Buffer {
  if (!hasSideBand(header)) return Buffer.alloc(0);
  return text ? inBand(BANDS.progress, Buffer.from(`${text}\n`)) : packetOf(Buffer.of(BANDS.data));
}

/** Refuses every ref, as a server's own hook would. */
export function refusalReport(header: PushHeader, explanation: string, reasonFor: (ref: string) => string): Buffer {
  const lines = ['unpack ok', ...header.updates.map(({ ref }) => `ng ${ref} ${reasonFor(ref).replace(/\s+/g, ' ')}`)];
  const report = Buffer.concat([...lines.map((line) => packetOf(Buffer.from(`${line}\n`))), FLUSH]);
  return hasSideBand(header)
    ? Buffer.concat([progress(explanation, header), inBand(BANDS.data, report), FLUSH])
    : report;
}

function hasSideBand({ capabilities }: PushHeader): boolean {
  return capabilities.some((capability) => capability.startsWith('side-band'));
}

function inBand(band: number, data: Buffer): Buffer {
  const packets: Buffer[] = [];
  for (let at = 0; at < data.length; at += BAND_BYTES)
    packets.push(packetOf(Buffer.concat([Buffer.of(band), data.subarray(at, at + BAND_BYTES)])));
  return Buffer.concat(packets);
}

function packetOf(data: Buffer): Buffer {
  return Buffer.concat([Buffer.from((data.length + 4).toString(16).padStart(4, '0')), data]);
}

function packetsIn(data: Buffer): Buffer[] {
  const packets: Buffer[] = [];
  for (let at = 0; at + 4 <= data.length; ) {
    const length = Math.max(Number.parseInt(data.toString('latin1', at, at + 4), 16) || 0, 4);
    if (length > 4) packets.push(data.subarray(at + 4, at + length));
    at += length;
  }
  return packets;
}
