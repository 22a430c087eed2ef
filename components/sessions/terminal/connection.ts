import '@fontsource/noto-sans-symbols/symbols-400.css';
import '@fontsource/noto-sans-symbols-2/symbols-400.css';
import '@xterm/xterm/css/xterm.css';
import { FitAddon } from '@xterm/addon-fit';
import { WebLinksAddon } from '@xterm/addon-web-links';
import { Terminal } from '@xterm/xterm';
import { socketUrl } from '@/components/api/client';
import type { TerminalInput, TerminalMessage } from '@/server/console/sessions/schemas';
import { isFocusReport, leaveQueriesUnanswered } from './queries';
import { scrollByTouch } from './touch';

const RECONNECT_MS = 1000;
/** A long paste goes in pieces, each well under the socket's limit. */
const PIECES = /.{1,8192}/gsu;
/** For the marks that agent CLIs draw, such as ⎿ and ⏵, which many devices lack. Each loads only once it is needed. */
const SYMBOL_FONTS = '"Noto Sans Symbols", "Noto Sans Symbols 2"';
const FULL_RESET = '\x1bc';

export type Phase = 'connecting' | 'live' | 'reconnecting' | 'ended';

interface Options {
  /** Of its socket. */
  path: string;
  /** Whether the pty takes this window's size without waiting for a key. */
  leads: boolean;
  onPhase: (phase: Phase) => void;
  onFit: (fits: boolean) => void;
}

/**
 * One viewer of a session's terminal. The pty has one size, so every viewer draws that size,
 * and whoever typed last sets it.
 */
export class Connection {
  readonly #terminal: Terminal;
  readonly #fit = new FitAddon();
  readonly #observer = new ResizeObserver(() => this.#follow());
  #socket?: WebSocket;
  #retry?: ReturnType<typeof setTimeout>;
  #phase: Phase = 'connecting';
  #leads: boolean;
  #size = '';
  /** Sizes asked for and not yet confirmed. Any other comes from another viewer, who then leads. */
  #asked: string[] = [];

  constructor(
    element: HTMLElement,
    private readonly options: Options,
  ) {
    const { fontFamily, backgroundColor } = getComputedStyle(element);
    this.#leads = options.leads;
    this.#terminal = new Terminal({
      // Or it logs every byte that it cannot parse.
      logLevel: 'off',
      fontFamily: `${fontFamily}, ${SYMBOL_FONTS}`,
      fontSize: matchMedia('(width < 48rem)').matches ? 12 : 13,
      scrollback: 5000,
      minimumContrastRatio: 4.5,
      theme: { background: backgroundColor, foreground: '#ececf0' },
    });
    this.#terminal.loadAddon(this.#fit);
    this.#terminal.loadAddon(new WebLinksAddon());
    this.#terminal.open(element);
    leaveQueriesUnanswered(this.#terminal);
    scrollByTouch(this.#terminal);
    // A viewer with less room than the pty keeps the cursor's line in sight.
    this.#terminal.onCursorMove(() => {
      const { rows, buffer } = this.#terminal;
      if (!this.#leads)
        element.scrollTop = (element.scrollHeight * (buffer.active.cursorY + 3)) / rows - element.clientHeight;
    });
    this.#terminal.onData((data) => isFocusReport(data) || this.#type(data));
    // Tab belongs to the agent, so the keyboard needs another way out.
    this.#terminal.attachCustomKeyEventHandler((event) => {
      if (event.key !== 'Escape' || !event.shiftKey) return true;
      element.closest<HTMLElement>('[role=tabpanel]')?.focus();
      return false;
    });
    this.#observer.observe(element);
    this.#connect();
  }

  /** Arrow keys are spelled differently once a program has asked for application mode. */
  press(key: string): void {
    const application = this.#terminal.modes.applicationCursorKeysMode && /\[[A-D]$/.test(key);
    this.#terminal.input(application ? key.replace('[', 'O') : key);
  }

  lead(): void {
    this.#leads = true;
    this.#follow();
  }

  close(): void {
    clearTimeout(this.#retry);
    this.#observer.disconnect();
    if (this.#socket) Object.assign(this.#socket, { onclose: null, onmessage: null }).close();
    this.#terminal.dispose();
  }

  #connect(): void {
    this.#socket = new WebSocket(socketUrl(this.options.path));
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = () => {
      if (this.#phase === 'ended') return;
      if (this.#phase === 'live') this.#enter('reconnecting');
      this.#retry = setTimeout(() => this.#connect(), RECONNECT_MS);
    };
  }

  #receive(message: TerminalMessage): void {
    if (message.type === 'output') {
      this.#terminal.write(message.data);
      return;
    }
    if (message.type === 'exited') {
      this.#enter('ended');
      return;
    }
    const { cols, rows } = message;
    // Queued, so that what came before is drawn at the size it was written for.
    this.#terminal.write(message.type === 'screen' ? FULL_RESET : '', () => this.#terminal.resize(cols, rows));
    if (message.type === 'screen') {
      this.#enter(message.ended ? 'ended' : 'live');
      if (message.ended) this.#terminal.write(message.content || 'No screen was kept.', () => this.#follow());
      else this.#terminal.write(message.content);
      this.#asked = [];
    } else if (this.#asked[0] === `${cols}x${rows}`) {
      this.#asked.shift();
    } else {
      this.#leads = false;
    }
    this.#size = `${cols}x${rows}`;
    if (this.#phase === 'live') this.#follow();
  }

  #enter(phase: Phase): void {
    this.#phase = phase;
    this.#terminal.options.disableStdin = phase !== 'live';
    this.options.onPhase(phase);
  }

  #follow(): void {
    const room = this.#fit.proposeDimensions();
    if (!room?.cols) return;
    const cols = Math.min(Math.max(room.cols, 10), 500);
    const rows = Math.min(Math.max(room.rows, 4), 200);
    if (this.#phase === 'ended') this.#terminal.resize(this.#terminal.cols, rows);
    if (this.#phase !== 'live') return;
    const fits = (this.#asked.at(-1) ?? this.#size) === `${cols}x${rows}`;
    if (this.#leads && !fits) {
      this.#asked.push(`${cols}x${rows}`);
      this.#send({ type: 'resize', cols, rows });
    }
    this.options.onFit(this.#leads || fits);
  }

  #type(data: string): void {
    if (!this.#leads) this.lead();
    for (const piece of data.match(PIECES) ?? []) this.#send({ type: 'input', data: piece });
  }

  #send(message: TerminalInput): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }
}
