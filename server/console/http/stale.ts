import { Refusal } from '../../errors';

/**
 * Refuses a write that would undo a change which its sender has not seen. `replaces` is what they last read, and a
 * caller who leaves it out overwrites whatever is there. Call it in the transaction that writes.
 */
export function refuseIfStale<Name extends string>(
  stored: Record<NoInfer<Name>, string>,
  wanted: Record<NoInfer<Name>, string>,
  replaces: Record<Name, string> | undefined,
): void {
  const fields = (Object.keys(replaces ?? {}) as Name[])
    .filter((name) => stored[name] !== replaces?.[name] && stored[name] !== wanted[name])
    .map((name) => ({
      path: name,
      message: `This was ${stored[name] ? `changed to “${stored[name]}”` : 'emptied'} meanwhile. Check the form, and save again.`,
    }));
  if (fields.length > 0) throw new Refusal('conflict', 'This was changed meanwhile, so nothing was saved.', fields);
}
