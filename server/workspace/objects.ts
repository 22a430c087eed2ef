import type { Git } from './git';

export interface GitObject {
  type: string;
  /** Its path, for a file or a folder. */
  name: string;
}

const NEWLINE = 0x0a;
const NOTHING: Buffer = Buffer.alloc(0);

/**
 * Streams the content of objects, in bounded memory. `listing` is from `git rev-list --objects`.
 * Any run of up to `overlap` bytes of an object is whole in some piece.
 */
export async function readObjects(
  git: Git,
  listing: string,
  overlap: number,
  onPiece: (bytes: Buffer, object: GitObject) => void,
): Promise<void> {
  let object: GitObject = { type: '', name: '' };
  /** Of the object, with the line break after it. */
  let bytesLeft = 0;
  /** The start of a header, or the end of the last piece. */
  let kept = NOTHING;
  let missing: string | undefined;

  const readHeader = (bytes: Buffer): Buffer => {
    const end = bytes.indexOf(NEWLINE);
    kept = Buffer.concat([kept, end < 0 ? bytes : bytes.subarray(0, end)]);
    if (end < 0) return NOTHING;
    const [, size, type = '', name = ''] = /^(\d+) (blob|tree|commit|tag) (.*)$/s.exec(String(kept)) ?? [];
    if (size === undefined) missing ??= String(kept);
    else [object, bytesLeft] = [{ type, name }, Number(size) + 1];
    kept = NOTHING;
    return bytes.subarray(end + 1);
  };
  const readContent = (bytes: Buffer): Buffer => {
    const piece = bytes.subarray(0, bytesLeft);
    bytesLeft -= piece.length;
    if (kept.length > 0) onPiece(Buffer.concat([kept, piece.subarray(0, overlap)]), object);
    onPiece(piece, object);
    const latest = piece.length < overlap ? Buffer.concat([kept, piece]) : piece;
    kept = bytesLeft > 0 ? latest.subarray(-overlap) : NOTHING;
    return bytes.subarray(piece.length);
  };

  await git(['cat-file', '--buffer', '--batch=%(objectsize) %(objecttype) %(rest)'], {
    input: listing,
    timeoutMs: 0,
    onBytes(chunk) {
      for (let bytes = chunk; bytes.length > 0; ) bytes = bytesLeft > 0 ? readContent(bytes) : readHeader(bytes);
    },
  });
  if (missing) throw new Error(`An object cannot be read: ${missing}`);
}
