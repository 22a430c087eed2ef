import type { Command } from '../reader';
import type { Finding } from '../types';
import { defineCheck, NO_OPTIONS } from './check';

const DOWNLOADS = /^(?:curl|wget|fetch|http|https|xh|aria2c)$/;

export const downloadAndRun = defineCheck({
  id: 'download-and-run',
  title: 'Runs code straight from a download',
  options: NO_OPTIONS,
  inspect({ commands }): Finding[] {
    // Code from elsewhere is read as an unknown program, whose sources say where it came from.
    const unknownPrograms = commands.filter(
      ({ program, remote }) => program.startsUnknown && remote?.kind !== 'throwaway',
    );
    const upstream = new Set<Command>(unknownPrograms.flatMap(({ sources }) => sources));
    for (const { sources } of upstream) for (const source of sources) upstream.add(source);
    return [...upstream]
      .filter(({ name, options }) => DOWNLOADS.test(name) || (name === 'gh' && options.subcommands[0] === 'api'))
      .map(({ text }) => ({ subject: text, detail: 'It runs whatever the server sends, unread.' }));
  },
});
