// While a call is read, text that cannot be known before it runs is marked inside ordinary strings: the UTF-8 bytes of
// its source are shifted into a block of private-use characters. It so survives joining, splitting, path arithmetic and
// being parsed again by `sh -c`. These raw strings never leave the reader: checks get a `Value`.
const SHIFT = 0xf600;
const END = '\uf600';
const ANY = /[\uf600-\uf6ff]/;
const EACH_PART = /[\uf601-\uf6ff]+\uf600?|\uf600/g;
const LABEL_LENGTH = 80;

/** Stands for the value of `source`, such as `$OUT`. */
export function unknown(source: string): string {
  const label = shown(source.length > LABEL_LENGTH ? `${source.slice(0, LABEL_LENGTH)}...` : source);
  const codes: number[] = [];
  for (const byte of Buffer.from(label.replaceAll('\0', ' '))) codes.push(SHIFT + byte);
  return String.fromCharCode(...codes) + END;
}

export function hasUnknown(text: string): boolean {
  return ANY.test(text);
}

export function startsUnknown(text: string): boolean {
  return text.charCodeAt(0) >> 8 === SHIFT >> 8;
}

export function unknownParts(text: string): string[] {
  return text.match(EACH_PART) ?? [];
}

export function replaceUnknown(text: string, replacement: string): string {
  return hasUnknown(text) ? text.replace(EACH_PART, replacement) : text;
}

/** For people: unknown parts read as they were written. */
export function shown(text: string): string {
  if (!hasUnknown(text)) return text;
  return text.replace(EACH_PART, sourceOf);
}

function sourceOf(part: string): string {
  const bytes = Buffer.allocUnsafe(part.endsWith(END) ? part.length - 1 : part.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = part.charCodeAt(index) - SHIFT;
  return bytes.toString();
}
