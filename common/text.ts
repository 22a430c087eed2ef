export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

export function percent(part: number, whole: number): string {
  return `${Math.round((100 * part) / whole)}%`;
}

/** A regex for exactly this text, in both Python's and JavaScript's spelling. */
export function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('\n', '\\n');
}

export function slugOf(text: string): string {
  return (text.toLowerCase().match(/[a-z\d]+/g) ?? ['rule']).join('-').slice(0, 50);
}

/** As `meta.added` holds it. */
export function dateOf(time: Date): string {
  return time.toISOString().slice(0, 10);
}

const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

export function formatBytes(bytes: number): string {
  const power = Math.max(
    BYTE_UNITS.findLastIndex((_, index) => bytes >= 1000 ** index),
    0,
  );
  return `${(bytes / 1000 ** power).toLocaleString('en', { maximumFractionDigits: 1 })} ${BYTE_UNITS[power]}`;
}
