/** An event may hold a whole image. */
const MAX_LINE_LENGTH = 64e6;

/** Cuts bytes into lines, however they arrive. The lines are in Latin-1, so that they turn back into the same bytes. */
export class Lines {
  /** What has come of the next line. */
  rest = '';

  /** The lines that this chunk ends, each with its line break. One that is too long comes in pieces. */
  add(chunk: Buffer): string[] {
    const text = chunk.toString('latin1');
    const end = this.rest.length > MAX_LINE_LENGTH ? text.length : text.lastIndexOf('\n') + 1;
    const lines = end > 0 ? (this.rest + text.slice(0, end)).split(/(?<=\n)/) : [];
    this.rest = end > 0 ? text.slice(end) : this.rest + text;
    return lines;
  }
}
