// Text that cannot be known before a call runs is kept inside ordinary strings, as its own source shifted into a block
// of private-use characters. It so survives joining, splitting, path arithmetic and being parsed again by `sh -c`.
const SHIFT = 0xf600;
const END = '\uf600';
const ANY = /[\uf600-\uf6ff]/;
const EACH_CHARACTER = /[\uf600-\uf6ff]/g;
const EACH_PART = /[\uf601-\uf6ff]+\uf600?|\uf600/g;
const LABEL_LENGTH = 80;

/** Stands for the value of `source`, such as `$OUT`. */
export function unknown(source: string): string {
  const label = shown(source.length > LABEL_LENGTH ? `${source.slice(0, LABEL_LENGTH)}...` : source);
  const codes: number[] = [];
  for (let index = 0; index < label.length; index++)
    codes.push(SHIFT + Math.min(label.charCodeAt(index) || 0xff, 0xff));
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
  return text.replace(EACH_CHARACTER, (part) => (part === END ? '' : String.fromCharCode(part.charCodeAt(0) - SHIFT)));
}
