import { mkdirSync, mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { AGENT_IDS, AGENTS } from '.';
import type { AgentLaunch } from './adapter';

let home: string;
beforeEach(() => {
  home = mkdtempSync(path.join(tmpdir(), 'agent-home-'));
});
afterEach(() => rmSync(home, { recursive: true }));

const launch = (more: Partial<AgentLaunch> = {}): AgentLaunch => ({
  home,
  workspace: path.join(home, 'project'),
  hookCommand: 'exec hook',
  wiringDir: '/etc',
  mounted: false,
  permissionMode: 'bypass',
  ...more,
});
const read = (file: string) => readFileSync(path.join(home, file), 'utf8');
function write(file: string, content: string) {
  mkdirSync(path.dirname(path.join(home, file)), { recursive: true });
  writeFileSync(path.join(home, file), content);
  return path.join(home, file);
}

test("launches wait for Claude Code's lock, and keep its state and each other's", async () => {
  write('.claude.json', '{}');
  mkdirSync(path.join(home, '.claude.json.lock'));
  const launches = ['/a', '/b'].map((workspace) => AGENTS.claude.supervised.prepareHome(launch({ workspace }), {}));
  write('.claude.json', JSON.stringify({ oauthAccount: 'mia', projects: { '/a': { allowedTools: ['Read'] } } }));
  rmSync(path.join(home, '.claude.json.lock'), { recursive: true });
  await Promise.all(launches);
  expect(JSON.parse(read('.claude.json'))).toEqual({
    oauthAccount: 'mia',
    hasCompletedOnboarding: true,
    projects: {
      '/a': { allowedTools: ['Read'], hasTrustDialogAccepted: true },
      '/b': { hasTrustDialogAccepted: true },
    },
  });
});

test('a lock left by a killed process is taken over, and a damaged file is left for its CLI to recover', async () => {
  write('.claude.json', '{"oauthAccount": "mi');
  mkdirSync(path.join(home, '.claude.json.lock'));
  utimesSync(path.join(home, '.claude.json.lock'), 0, 0);
  await AGENTS.claude.supervised.prepareHome(launch(), {});
  expect(read('.claude.json')).toBe('{"oauthAccount": "mi');
});

test('Gemini CLI does not start where it would ignore its settings', async () => {
  await expect(AGENTS.gemini.supervised.prepareHome(launch({ wiringDir: home }), {})).rejects.toThrow(
    /cannot be guarded/,
  );
});

test("Gemini CLI's hook has a new name at each launch", () => {
  const name = () =>
    JSON.parse(AGENTS.gemini.supervised.wire(launch()).files['settings.json']!).hooks.BeforeTool[0].hooks[0].name;
  expect(name()).not.toBe(name());
});

const LOGINS = {
  claude: ['.claude/.credentials.json', '{"claudeAiOauth": {}}'],
  codex: ['.codex/auth.json', '{}'],
  gemini: ['.gemini/oauth_creds.json', '{}'],
} as const;

test.each(AGENT_IDS)('%s is signed in by a key or a login, not by an address', async (id) => {
  const { variables } = AGENTS[id].cli;
  const {
    prepareHome,
    signIn: { isSignedIn },
  } = AGENTS[id].supervised;
  await prepareHome(launch(), {});
  for (const { name, signsIn } of variables) expect(isSignedIn(home, { [name]: 'value' })).toBe(signsIn);
  write(LOGINS[id][0], LOGINS[id][1]);
  expect(isSignedIn(home, {})).toBe(true);
});

test.each([
  ['claude', '.claude/settings.json', '{"disableAllHooks": true}', '{"disableAllHooks": false}'],
  ['codex', '.codex/config.toml', '[features]\nhooks = false', 'features.hooks = true'],
  [
    'gemini',
    '.gemini/settings.json',
    '{"hooksConfig": {"enabled": false}} // off',
    '{"hooksConfig": {"enabled": true}}',
  ],
] as const)("%s: a project's settings decide over the account's whether hooks are off", (id, file, off, on) => {
  const switchedOff = () => AGENTS[id].project.switchedOff(path.join(home, 'project'), home);
  expect(switchedOff()).toBeUndefined();
  const accounts = write(file, off);
  expect(switchedOff()).toBe(accounts);
  write(`project/${file}`, on);
  expect(switchedOff()).toBeUndefined();
});

test("Gemini CLI keeps the person's own way of signing in, and a launch's variables decide for that launch", async () => {
  const { wire, prepareHome, signIn } = AGENTS.gemini.supervised;
  const typeIn = (settings: string) => JSON.parse(settings).security.auth.selectedType;
  const wired = (variables: Record<string, string>) => typeIn(wire(launch(), variables).files['settings.json']!);
  write('.gemini/settings.json', '{"security": {"auth": {"selectedType": "vertex-ai"}}}');
  await prepareHome(launch(), { GEMINI_API_KEY: 'key' });
  expect(typeIn(read('.gemini/settings.json'))).toBe('vertex-ai');
  expect(signIn.isSignedIn(home, {})).toBe(true);
  expect(wired({})).toBeUndefined();
  expect(wired({ GEMINI_API_KEY: 'key' })).toBe('gemini-api-key');
  expect(wired({ GEMINI_API_KEY: 'key', GOOGLE_GENAI_USE_VERTEXAI: 'true' })).toBe('vertex-ai');
});

test.each([
  ['@db/a.sql', 'db/a.sql'],
  ['@/db/a.sql', 'db/a.sql'],
  ['@types/new.d.ts', '@types/new.d.ts'],
  ['%2Eenv\0', '.env'],
  ['100%.txt', '100%.txt'],
])('for %j Gemini CLI opens %j, and rules see that', (given, opened) => {
  write('@types/a.d.ts', '');
  const event = AGENTS.gemini.readEvent({ tool_name: 'write_file', tool_input: { file_path: given }, cwd: home });
  expect(event).toMatchObject({ call: { input: { file_path: opened } } });
});
