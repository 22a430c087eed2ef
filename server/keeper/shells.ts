import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import { messageOf } from '@/guard/errors';
import type { Sandbox } from '../sandbox/sandbox';
import { Channel, type Link } from './link';
import type { Recorder } from './recorder';
import { Terminal } from './terminal';
import { serveViewers } from './viewers';

export interface ShellParts {
  link: Link;
  sandbox: Sandbox;
  recorder: Recorder;
  env: Record<string, string>;
  home: string;
  workspace: string;
}

/** The Shell tab: a plain shell in the sandbox for each person who asks. It runs until it exits or the session ends. */
export class Shells extends EventEmitter<{ last_exited: [] }> {
  readonly #byPerson = new Map<string, Channel>();

  constructor(private readonly parts: ShellParts) {
    super();
    const { link } = parts;
    link.on('open_shell', ({ askId, personId }) => {
      try {
        (this.#byPerson.get(personId) ?? this.#start(personId)).attach(link.openTunnel(askId));
      } catch (error) {
        link.send({ type: 'refused', askId, reason: `The shell did not start. ${messageOf(error)}` });
      }
    });
  }

  #start(personId: string): Channel {
    const { sandbox, recorder, env, home, workspace } = this.parts;
    const [terminal, channel] = [new Terminal(), new Channel()];
    const cwd = existsSync(workspace) ? workspace : home;
    // Not a login shell, whose profile would replace the session's PATH.
    terminal.start(sandbox.enter({ command: ['nice', 'bash'], env: { ...env, PWD: cwd } }, cwd));
    serveViewers(terminal, channel, recorder);
    this.#byPerson.set(personId, channel);
    terminal.on('exit', async () => {
      this.#byPerson.delete(personId);
      // Its last output comes first.
      await terminal.screen({ scrollback: false });
      channel.send({ type: 'exited' });
      channel.close();
      if (this.#byPerson.size === 0) this.emit('last_exited');
    });
    return channel;
  }
}
