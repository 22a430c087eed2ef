import type { IFunctionIdentifier, Terminal } from '@xterm/xterm';

/** Device attributes, status and cursor reports, mode reports and the terminal's version. */
const CSI_QUERIES: IFunctionIdentifier[] = [
  { final: 'c' },
  { prefix: '>', final: 'c' },
  { final: 'n' },
  { prefix: '?', final: 'n' },
  { intermediates: '$', final: 'p' },
  { prefix: '?', intermediates: '$', final: 'p' },
  { prefix: '>', final: 'q' },
];
const COLOUR_COMMANDS = [4, 10, 11, 12];

/** The keeper's mirror answers a program's questions. A second answer, from each viewer, would arrive as typing. */
export function leaveQueriesUnanswered({ parser }: Pick<Terminal, 'parser'>): void {
  for (const query of CSI_QUERIES) parser.registerCsiHandler(query, () => true);
  parser.registerDcsHandler({ intermediates: '$', final: 'q' }, () => true);
  for (const command of COLOUR_COMMANDS) parser.registerOscHandler(command, (data) => data.includes('?'));
}

/** Looking at a terminal is not typing into it. */
export function isFocusReport(data: string): boolean {
  return data === '\x1b[I' || data === '\x1b[O';
}
