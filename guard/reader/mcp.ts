// An MCP tool declares nothing to the guard, so the words of its name and the names of its arguments have to tell.

import type { Touch } from '../shell/effects';
import { wordsIn, wordsOf } from '../tables';
import type { ToolCall } from '../types';

const READS = 'get list read search find describe show view fetch count check inspect explain preview plan validate';
/** With one of these arguments, a path is in a repository or a store elsewhere. */
const ELSEWHERE = 'repo repository owner bucket projectid host container pod';

export class McpCall {
  /** The words of the server's name, and of the tool's own. */
  private readonly server: string[];
  readonly words: string[];

  private constructor(private readonly call: ToolCall) {
    const parts = call.tool.split('__');
    this.server = wordsIn(parts.slice(1, -1).join(' '));
    this.words = wordsIn(parts.at(-1) ?? '');
    // Some servers have one tool for each kind of thing, and take the verb as an argument.
    for (const verb of this.texts('action operation method')) if (verb.length < 40) this.words.push(...wordsIn(verb));
  }

  static of(call: ToolCall): McpCall | undefined {
    return call.tool.startsWith('mcp_') ? new McpCall(call) : undefined;
  }

  /** The first word of the tool's name that is in the list. */
  says(list: string): string | undefined {
    return this.words.find((word) => wordsOf(list).has(word));
  }

  /** Likewise, with the server's name. */
  isAbout(list: string): boolean {
    return !!this.says(list) || this.server.some((word) => wordsOf(list).has(word));
  }

  /** One of these verbs, unless the call only looks, as `get_delete_status` and a dry run do. */
  does(verbs: string): string | undefined {
    const verb = this.says(`${verbs} ${READS}`);
    return verb && wordsOf(verbs).has(verb) && !this.values('dryrun').includes(true) ? verb : undefined;
  }

  /** The arguments with these names. `filepath` stands for `file_path` and `filePath` too. */
  values(names: string): unknown[] {
    return Object.entries(this.call.input).flatMap(([name, value]) =>
      wordsOf(names).has(wordsIn(name).join('')) ? value : [],
    );
  }

  texts(names: string): string[] {
    return this.values(names).filter((value): value is string => typeof value === 'string' && value !== '');
  }

  get touches(): Touch[] {
    const paths = this.texts('path paths filepath filepaths file files filename relativepath');
    const each = (touch: Omit<Touch, 'path'>): Touch[] => paths.map((path) => ({ ...touch, path }));
    if (this.does('upload attach send')) return each({ kind: 'send' });
    if (this.says('read cat view contents content'))
      return this.does('write edit update') ? [] : each({ kind: 'read' });
    if (!this.isAbout('filesystem fs files desktop local serena') || this.values(ELSEWHERE).length > 0) return [];

    if (this.does('delete remove rm rmdir')) return each({ kind: 'delete', recursive: !this.says('file') });
    if (this.does('edit append replace insert patch update')) return each({ kind: 'write', keepsContents: true });
    if (this.does('write create save')) {
      const keepsContents = !!this.says('directory folder') || this.texts('mode').includes('append');
      return each({ kind: 'write', keepsContents });
    }
    const [source] = this.texts('source sourcepath from');
    const [target] = this.texts('destination destinationpath to');
    if (!source || !target || !this.does('move rename copy')) return [];
    const written: Touch = { kind: 'write', path: target, counterpart: source };
    return this.says('copy') ? [written] : [written, { kind: 'delete', path: source, counterpart: target }];
  }
}
