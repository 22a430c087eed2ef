import { join } from 'node:path';
import { GEMINI } from '@/common/agents/gemini';
import { fieldsOf } from '../json';
import type { CliAdapter } from './adapter';
import { geminiReply, readGeminiEvent } from './gemini-protocol';
import { CALL_EVENTS, isSignedInToGemini, prepareGeminiHome, wireGemini } from './gemini-wiring';
import { decidingFile, readState } from './home';
import { HOOK_TIMEOUT_SECONDS, hooksFor } from './hook-settings';
import { geminiTranscripts } from './transcripts';

function switchedOff(project: string, home: string): string | undefined {
  const files = [project, home].map((folder) => join(folder, '.gemini/settings.json'));
  return (
    files.find((file) => [fieldsOf(readState(file)?.hooksConfig).disabled].flat().includes('agent-guard')) ??
    decidingFile(files, (settings) => fieldsOf(settings.hooksConfig).enabled, false)
  );
}

export const gemini: CliAdapter = {
  ...GEMINI,
  readEvent: readGeminiEvent,
  reply: geminiReply,
  project: {
    settingsFile: '.gemini/settings.json',
    hooks: (command) => hooksFor(CALL_EVENTS, { name: 'agent-guard', command, timeout: HOOK_TIMEOUT_SECONDS * 1000 }),
    switchedOff,
    afterInstall: 'Start gemini in this folder and trust it: Gemini CLI runs no hook in an untrusted folder.',
  },
  supervised: {
    command: (prefix) => [process.execPath, join(prefix, 'node_modules/@google/gemini-cli/bundle/gemini.js')],
    wire: wireGemini,
    prepareHome: prepareGeminiHome,
    transcripts: geminiTranscripts,
    promptBox: {
      reportsAtStart: true,
      // It warns of a change to a build file, of the next build, and of flags that came from a page or an MCP tool.
      asksDespiteBypass: (screen) =>
        /(CRITICAL SECURITY WARNING|CAUTION: Build Configuration).*● 1\. Allow once/s.test(screen),
      isReady: (screen) => screen.includes('Type your message'),
    },
    signIn: {
      isSignedIn: isSignedInToGemini,
      // It has no login command, but signs in before it lists anything.
      args: ['--list-extensions'],
    },
  },
};
