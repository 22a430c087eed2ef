/** What a variable or substitution inside quotes or a heredoc counts for. */
const EXPANSION_LENGTH = 5;

/** Roughly how much of a script the parser must work on: its length without heredoc bodies and quoted text. */
export function syntaxLength(source: string): number {
  const opening = /<<-?[ \t]*['"\\]?([\w.-]{1,100})['"]?|\\.|['"]/g;
  let skipped = 0;
  for (let match = opening.exec(source); match; match = opening.exec(source)) {
    const [token, delimiter] = match;
    if (token[0] === '\\') continue;
    const closing = delimiter ? `\n${delimiter}` : token;
    let end = source.indexOf(closing, opening.lastIndex);
    while (token === '"' && source[end - 1] === '\\') end = source.indexOf(closing, end + 1);
    if (end < 0) break;
    const expands = token === '"' || (delimiter && !/['"\\]/.test(token));
    const text = source.slice(opening.lastIndex, end);
    skipped += text.length - (expands ? EXPANSION_LENGTH * (text.match(/[$`]/g)?.length ?? 0) : 0);
    opening.lastIndex = end + closing.length;
  }
  return source.length - skipped;
}
