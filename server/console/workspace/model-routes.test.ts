import { expect, test } from 'vitest';
import { modelRoutes, withoutModelKeys } from './model-routes';

const ANTHROPIC = 'https://api.anthropic.com';
const key = (value: string) => ({ ANTHROPIC_API_KEY: value });
const url = (value: string) => ({ ANTHROPIC_BASE_URL: value });
const [mine, ours] = ['https://mine.example', 'https://ours.example'];

test.each([
  ['nothing is stored', {}, undefined],
  ["the team's key alone", { team: key('t') }, ['team', 't', ANTHROPIC]],
  ["the team's key and base URL", { team: { ...key('t'), ...url(ours) } }, ['team', 't', ours]],
  ["a project's key before the team's", { project: key('p'), team: key('t') }, ['project', 'p', ANTHROPIC]],
  ["a person's key before both", { person: key('m'), project: key('p'), team: key('t') }, ['person', 'm', ANTHROPIC]],
  ["a person's key at the team's base URL", { person: key('m'), team: url(ours) }, ['person', 'm', ours]],
  ["a person's key and base URL", { person: { ...key('m'), ...url(mine) }, team: url(ours) }, ['person', 'm', mine]],
  ["a person's base URL shuts out the team's key", { person: url(mine), team: key('t') }, undefined],
  ["and the project's", { person: url(mine), project: { ...key('p'), ...url(ours) } }, undefined],
  ["a project's base URL shuts out the team's key", { project: url(mine), team: key('t') }, undefined],
  ['another path is another base URL', { person: url(`${ours}/x`), team: { ...key('t'), ...url(ours) } }, undefined],
  ['the same one does not', { person: url(`${ours}/`), team: { ...key('t'), ...url(ours) } }, ['team', 't', ours]],
  ['kinds of key are not mixed', { person: { ANTHROPIC_AUTH_TOKEN: 'm' }, team: key('t') }, ['person', 'm', ANTHROPIC]],
  ['a name that every object has is no key', { person: { constructor: 'm' } }, undefined],
])('%s', (_, stored, expected) => {
  const { anthropic } = modelRoutes({ person: {}, project: {}, team: {}, ...stored });
  expect(anthropic && [anthropic.keyOwner, ...Object.values(anthropic.keys), anthropic.baseUrl]).toEqual(expected);
});

test('a key that is shut out is withheld too, and a login keeps its token and base URL', () => {
  const login = { CLAUDE_CODE_OAUTH_TOKEN: 'login', ...url(mine) };
  const project = { ...key('p'), OPENAI_API_KEY: 'o', CODEX_API_KEY: 'c', OPENAI_BASE_URL: ours };
  const routes = modelRoutes({ person: login, project, team: {} });
  expect(withoutModelKeys({ ...project, ...login }, routes)).toEqual(login);
});
