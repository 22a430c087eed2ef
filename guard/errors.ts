/** An error in words. For a system call, "ENOENT: no such file or directory, open 'a'" becomes "no such file or directory: a". */
export function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.replace(/^E[A-Z]+: ([^,]+), \w+(?: '(.*)')?$/, (_, reason, file) =>
    file ? `${reason}: ${file}` : reason,
  );
}

/** For a sentence that has already named the file. */
export function messageAbout(file: string | undefined, error: unknown): string {
  return messageOf(error).replace(`: ${file}`, '');
}

/** Undefined if it throws. */
export function attempt<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
