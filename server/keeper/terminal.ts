import { EventEmitter } from 'node:events';
import { statSync } from 'node:fs';
import serialize from '@xterm/addon-serialize';
import headless from '@xterm/headless';
import { type IPty, spawn } from 'node-pty';
import type { Screen } from '../protocol/reports';
import type { Command } from '../sandbox/sandbox';

const SIZE = { cols: 120, rows: 32 };
const SCROLLBACK_LINES = 1000;
/** A program that prints more than this (640 kB a second) waits, so that a flood costs little anywhere. */
const OUTPUT_PER_WINDOW = 64 * 1024;
const WINDOW_MS = 100;
/** Rows are limited, but not what one cell can hold: a letter takes any number of accents. */
const MAX_SCREEN_LENGTH = 1_000_000;

/** As much as a pty itself would keep. */
const MAX_TYPED_AHEAD = 4096;

interface Events {
  output: [data: string];
  title: [title: string];
  exit: [code: number];
}

/** The session's pty, with a headless mirror that any number of viewers can start from. */
export class Terminal extends EventEmitter<Events> {
  /** The pty's device number, once a program has been started on it. */
  device?: number;
  #pty?: IPty;
  #typedAhead = '';
  readonly #mirror = new headless.Terminal({
    ...SIZE,
    scrollback: SCROLLBACK_LINES,
    allowProposedApi: true,
    // Or it logs every byte that it cannot parse.
    logLevel: 'off',
  });
  readonly #serializer = new serialize.SerializeAddon();
  #printedInWindow = 0;
  #exited = false;

  constructor() {
    super();
    this.#mirror.loadAddon(this.#serializer);
    // The mirror answers the program's questions, such as where the cursor is, whether or not anyone watches.
    this.#mirror.onData((reply) => this.type(reply));
    this.#mirror.onTitleChange((title) => this.emit('title', title));
  }

  /** Until then it shows only what is printed. */
  start({ command: [program = '', ...args], env }: Command): void {
    this.#pty = spawn(program, args, { ...this.size, name: 'xterm-256color', cwd: '/', env });
    this.device = statSync((this.#pty as IPty & { ptsName: string }).ptsName).rdev;
    if (this.#typedAhead) this.#pty.write(this.#typedAhead);
    this.#pty.onData((data) => {
      this.#pace(data.length);
      this.print(data);
    });
    this.#pty.onExit(({ exitCode, signal }) => {
      this.#exited = true;
      this.emit('exit', signal ? 128 + signal : exitCode);
    });
  }

  get size(): { cols: number; rows: number } {
    return { cols: this.#mirror.cols, rows: this.#mirror.rows };
  }

  /** Output is announced once the mirror has it, so a snapshot and the output after it fit together exactly. */
  print(data: string): void {
    this.#mirror.write(data, () => this.emit('output', data));
  }

  type(data: string): void {
    if (!this.#pty) this.#typedAhead = (this.#typedAhead + data).slice(0, MAX_TYPED_AHEAD);
    else if (!this.#exited) this.#pty.write(data);
  }

  resize(cols: number, rows: number): void {
    if (!this.#exited) this.#pty?.resize(cols, rows);
    this.#mirror.resize(cols, rows);
  }

  ansi({ scrollback }: { scrollback: boolean }): string {
    const ansi = this.#serializer.serialize(scrollback ? {} : { scrollback: 0 });
    return ansi.length > MAX_SCREEN_LENGTH ? this.text({ scrollback }).replaceAll('\n', '\r\n') : ansi;
  }

  /** With wrapped lines joined. */
  text({ scrollback }: { scrollback: boolean }): string {
    const buffer = this.#mirror.buffer.active;
    let text = '';
    for (let row = scrollback ? 0 : buffer.baseY; row < buffer.length; row++) {
      const continues = buffer.getLine(row + 1)?.isWrapped;
      text += `${buffer.getLine(row)?.translateToString(!continues)}${continues ? '' : '\n'}`;
    }
    return text.trimEnd().slice(-MAX_SCREEN_LENGTH);
  }

  async screen(part: { scrollback: boolean }): Promise<Screen> {
    await new Promise<void>((resolve) => this.#mirror.write('', resolve));
    return { ansi: this.ansi(part), text: this.text(part), ...this.size };
  }

  #pace(length: number): void {
    if (this.#printedInWindow === 0) {
      setTimeout(() => {
        this.#printedInWindow = 0;
        this.#mirror.write('', () => this.#pty?.resume());
      }, WINDOW_MS);
    }
    this.#printedInWindow += length;
    if (this.#printedInWindow > OUTPUT_PER_WINDOW) this.#pty?.pause();
  }
}
