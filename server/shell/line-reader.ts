import { createInterface } from 'node:readline';

/** Holds the terminal only while a line is being edited, so that commands can read it too. */
export class LineReader {
  readonly #history: string[] = [];
  /** Lines given at launch, or pasted together. */
  readonly #waiting: string[];

  constructor(firstLines: string) {
    this.#waiting = firstLines.split(/\r?\n/).filter((line) => line.trim());
  }

  get hasWaiting(): boolean {
    return this.#waiting.length > 0;
  }

  async next(prompt: string): Promise<string> {
    const waiting = this.#waiting.shift();
    if (waiting !== undefined) console.log(`${prompt}${waiting}`);
    return (waiting ?? (await this.#edit(prompt))).trim();
  }

  #edit(prompt: string): Promise<string> {
    const editor = createInterface({
      input: process.stdin,
      output: process.stdout,
      prompt,
      history: this.#history,
      historySize: 500,
    });
    editor.prompt();
    return new Promise<string>((resolve) => {
      editor.once('close', () => resolve('exit'));
      editor.once('SIGINT', () => {
        console.log('^C');
        resolve('');
      });
      editor.once('line', (line) => {
        editor.on('line', (pasted) => this.#waiting.push(pasted));
        resolve(line);
      });
    }).finally(() => editor.close());
  }
}
