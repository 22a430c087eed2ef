import { rmSync, statSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { LOGIN_FILES } from '@/common/agents';
import { attempt } from '@/guard/errors';
import { readBoundedFile, replaceFile } from '@/guard/files';

const POLL_MS = 500;
const MAX_BYTES = 1_000_000;

interface Login {
  text: string;
  modified: Date;
}

/**
 * Keeps the CLIs' logins the same in a session's home and in its person's, through which they reach other sessions.
 * A mount or a link would not do, as a CLI may replace the file by renaming.
 */
export class SharedLogins {
  #files: SharedLogin[] = [];

  constructor(
    private readonly sessionsHome: string,
    private readonly personsHome: string,
  ) {}

  start(): void {
    const { sessionsHome, personsHome } = this;
    this.#files = LOGIN_FILES.map(
      (file) => new SharedLogin(path.join(sessionsHome, file), path.join(personsHome, file)),
    );
    this.sync();
    setInterval(() => this.sync(), POLL_MS).unref();
  }

  sync(): void {
    // On a full disk, the next round tries again.
    for (const file of this.#files) attempt(() => file.sync());
  }
}

class SharedLogin {
  /** What both held after the last sync. */
  #agreed?: string;
  #versions = '';

  constructor(
    private readonly own: string,
    private readonly shared: string,
  ) {
    this.#agreed = readLogin(own)?.text;
  }

  /** A session can renew the login. One that deletes or damages its file signs nobody out, and gets the file back. */
  sync(): void {
    const versions = `${versionOf(this.own)} ${versionOf(this.shared)}`;
    if (versions === this.#versions) return;
    const [own, shared] = [readLogin(this.own), readLogin(this.shared)];
    const latest = own && this.#isRenewed(own, shared) ? own : shared;
    if (!latest) {
      // The person has signed out. A file that does not parse may be half written.
      if (own && !versionOf(this.shared)) rmSync(this.own);
    } else if (latest.text !== shared?.text) writeLogin(this.shared, latest);
    else if (latest.text !== own?.text && !isBeingWritten(this.own, own)) writeLogin(this.own, latest);
    else if (!own) return;
    this.#agreed = latest?.text ?? this.#agreed;
    this.#versions = versions;
  }

  #isRenewed(own: Login, shared?: Login): boolean {
    const hasChanged = own.text !== this.#agreed;
    return shared ? own.modified > shared.modified || (hasChanged && shared.text === this.#agreed) : hasChanged;
  }
}

function versionOf(file: string): string {
  const stats = attempt(() => statSync(file, { throwIfNoEntry: false }));
  return stats ? `${stats.ino}:${stats.size}:${stats.ctimeMs}` : '';
}

/** A CLI that writes in place empties the file first. Replacing it then would lose the new login. */
function isBeingWritten(file: string, login?: Login): boolean {
  return !login && Math.abs(Date.now() - (attempt(() => statSync(file).mtimeMs) ?? 0)) < POLL_MS;
}

function readLogin(file: string): Login | undefined {
  return attempt(() => {
    const modified = statSync(file).mtime;
    const text = readBoundedFile(file, MAX_BYTES);
    return text.trimStart().startsWith('{') && Object.keys(JSON.parse(text)).length > 0
      ? { text, modified }
      : undefined;
  });
}

/** With its time, so that a copy never passes for a renewal. */
function writeLogin(file: string, { text, modified }: Login): void {
  replaceFile(file, text);
  utimesSync(file, modified, modified);
}
