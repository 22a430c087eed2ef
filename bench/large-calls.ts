const bash = (command: string): [string, Record<string, unknown>] => ['Bash', { command }];
const filled = (piece: string, size: number): string => piece.repeat(size / piece.length);
/** One that every Linux machine has. */
const SECRET_FILE = '/proc/self/environ';

/** Calls of a given size, in shapes that could cost more than their length. `largest` is the size to measure at. */
export const LARGE_CALLS: { name: string; largest: number; call(size: number): [string, Record<string, unknown>] }[] = [
  { name: 'file write', largest: 5e6, call: (size) => ['Write', { file_path: 'a', content: filled('text\n', size) }] },
  {
    name: 'patch',
    largest: 5e6,
    call: (size) => ['apply_patch', { command: `*** Add File: a\n${filled('+text\n', size)}` }],
  },
  { name: 'heredoc', largest: 5e6, call: (size) => bash(`cat > a <<'E'\n${filled('rm -rf "$(x)"\n', size)}E`) },
  { name: 'quoted text', largest: 5e6, call: (size) => bash(`echo '${filled('some text ', size)}' > a`) },
  {
    name: 'SQL script',
    largest: 2e6,
    call: (size) => bash(`psql a <<'E'\n${filled('UPDATE a SET b = 1 WHERE c = 2;\n', size)}E`),
  },
  {
    name: 'inline script',
    largest: 4e5,
    call: (size) => bash(`python - <<'E'\n${filled('a = os.path.join(b, "remove")\n', size)}E`),
  },
  { name: 'list of commands', largest: 1e5, call: (size) => bash(filled('cp a.txt b; ', size)) },
  { name: 'pipeline', largest: 4e4, call: (size) => bash(`cat .env${filled(' | sort', size)}`) },
  { name: 'chain of discards', largest: 1e5, call: (size) => bash(`true${filled(' && git checkout -- a', size)}`) },
  {
    name: 'list of lost secrets',
    largest: 1e5,
    call: (size) => bash(filled(`[ -f b ] || cat b > ${SECRET_FILE}; `, size)),
  },
  { name: 'list of deletes', largest: 2e5, call: (size) => bash(`rm -rf ${filled('build/a ', size)}`) },
];
