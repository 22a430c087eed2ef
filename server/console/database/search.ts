/** The database takes `%` and `_` in a search for wildcards, so what it finds is looked at again. */
export function holdsText(fields: string[], text = ''): boolean {
  return fields.some((field) => field.toLowerCase().includes(text.toLowerCase()));
}
