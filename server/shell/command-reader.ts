import { createInterface } from 'node:readline';
import { unfinished } from './syntax';

const CONTINUATION_PROMPT = '> ';
const CTRL_C = Symbol();
const CTRL_D = Symbol();

type Input = string | typeof CTRL_C | typeof CTRL_D;

/** Reads whole commands. It holds the terminal only while a line is being edited, so that commands can read it too. */
export class CommandReader {
  readonly #history: string[] = [];
  /** Lines given at launch, or pasted together. */
  readonly #waiting: string[];
  /** The end of a paste, after its last line break. */
  #unentered = '';
  #typedYet = false;

  constructor(firstLines: string) {
    this.#waiting = firstLines.split(/\r?\n/);
  }

  get hasWaiting(): boolean {
    return this.#waiting.some((line) => line.trim());
  }

  /** Empty if the person gave the command up, and `exit` at the end of input. */
  async next(prompt: string): Promise<string> {
    while (this.#waiting[0]?.trim() === '') this.#waiting.shift();
    const first = await this.#line(prompt);
    if (typeof first !== 'string') return first === CTRL_D ? 'exit' : '';

    let command = first;
    let open = unfinished(command);
    // What was given at launch is all there is, so bash gets to say what it lacks.
    while (open && (this.#typedYet || this.#waiting.length > 0)) {
      const line = await this.#line(CONTINUATION_PROMPT);
      if (typeof line !== 'string') return '';
      command += `\n${line}`;
      if (line.includes(open.heredocEnd ?? '')) open = unfinished(command);
    }
    return command.trim();
  }

  async #line(prompt: string): Promise<Input> {
    const waiting = this.#waiting.shift();
    if (waiting === undefined) return this.#edit(prompt);
    console.log(`${prompt}${waiting}`);
    return waiting;
  }

  #edit(prompt: string): Promise<Input> {
    this.#typedYet = true;
    const editor = createInterface({
      input: process.stdin,
      output: process.stdout,
      prompt,
      history: this.#history,
      historySize: 500,
    });
    editor.prompt();
    editor.write(this.#unentered);
    return new Promise<Input>((resolve) => {
      editor.once('close', () => resolve(CTRL_D));
      editor.once('SIGINT', () => {
        console.log('^C');
        resolve(CTRL_C);
      });
      editor.once('line', (line) => {
        editor.on('line', (pasted) => this.#waiting.push(pasted));
        resolve(line);
      });
    }).then((input) => {
      this.#unentered = input === CTRL_C ? '' : editor.line;
      editor.close();
      return input;
    });
  }
}
