const sets = new Map<string, Set<string>>();

/** The words of a constant such as `'-u --user'`, which keeps tables of programs short. */
export function wordsOf(list: string): Set<string> {
  let words = sets.get(list);
  if (!words) {
    words = new Set(list.split(/\s+/).filter(Boolean));
    sets.set(list, words);
  }
  return words;
}

/** A table whose keys list several names each, indexed by single name. */
export function byName<Entry>(table: Record<string, Entry>): Map<string, Entry> {
  return new Map(Object.entries(table).flatMap(([names, entry]) => [...wordsOf(names)].map((name) => [name, entry])));
}

/** The words of a name such as `shop-prod`, `$PROD_DATABASE_URL` or `prodDb`, in lower case. */
export function wordsIn(name: string): string[] {
  return name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean);
}
