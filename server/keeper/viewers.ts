import type { Link } from './link';
import type { Recorder } from './recorder';
import type { Terminal } from './terminal';

/** Joins the terminal to the console, which fans it out. Output is sent only while someone watches. */
export function serveViewers(terminal: Terminal, link: Link, recorder: Recorder): void {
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
      const content = as === 'ansi' ? terminal.ansi() : recorder.wholeText(terminal.text({ scrollback: true }));
      link.send({ type: 'screen', askId, content, ...terminal.size });
    });
}
