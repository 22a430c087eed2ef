/** A folder as a shell's prompt would show it. */
export function shortFolder(folder: string, home: string | null): string {
  return home && `${folder}/`.startsWith(`${home}/`) ? `~${folder.slice(home.length)}` : folder;
}
