import { randomInt } from 'node:crypto';
import type { Channel } from './link';
import type { Recorder } from './recorder';
import type { Reporter } from './reporter';
import type { Terminal } from './terminal';

/** About ten seconds, at random, so that sessions which print together do not all do this work together. */
const nextScreenMs = (): number => randomInt(5000, 15_000);

/** Joins the terminal to the console, which fans it out. Output is sent only while someone watches. */
export function serveViewers(terminal: Terminal, link: Channel, recorder: Recorder): void {
  let watched = false;
  terminal.on('output', (data) => {
    if (watched) link.send({ type: 'output', data });
  });
  link
    .on('watched', (message) => {
      watched = message.watched;
    })
    .on('disconnected', () => {
      watched = false;
    })
    .on('input', ({ data }) => terminal.type(data))
    .on('resize', ({ cols, rows }) => {
      terminal.resize(cols, rows);
      link.send({ type: 'resized', cols, rows });
    })
    .on('show', ({ askId, as }) => {
      const content =
        as === 'ansi' ? terminal.ansi({ scrollback: true }) : recorder.screenText(terminal.text({ scrollback: true }));
      link.send({ type: 'screen', askId, content, ...terminal.size });
    });
}

/** A keeper that is killed cannot hand over its last screen, so it reports the visible part now and then. */
export function reportScreens(terminal: Terminal, reporter: Reporter, recorder: Recorder): void {
  const afterNextOutput = (): void => void terminal.once('output', () => setTimeout(report, nextScreenMs()));
  async function report(): Promise<void> {
    afterNextOutput();
    const visible = await terminal.screen({ scrollback: false });
    reporter.report({ type: 'screen', screen: recorder.screen(visible, terminal.text({ scrollback: true })) });
  }
  afterNextOutput();
}
