import { generateKeyPairSync } from 'node:crypto';
import { rmSync } from 'node:fs';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { cleanRepository } from './testing/repository';

const SECRET = 'STRIPE_KEY=only-copy-4f9a1c';
const newKey = () => generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();

let repository: ReturnType<typeof cleanRepository>;
beforeEach(() => {
  repository = cleanRepository();
  repository.write('.env.example', 'PORT=3000\nSTRIPE_KEY=sample-key-1234\n');
  repository.write('.env', `PORT=3000\n${SECRET}\n`);
});
afterEach(() => repository.remove());

function findingsOf(tool: string, input: Record<string, unknown>) {
  const { hits, errors } = repository.judgeTool(tool, input);
  expect(errors).toEqual([]);
  return hits.find(({ ruleId }) => ruleId === 'secret-loss')?.findings;
}
const asks = (command: string) => !!findingsOf('Bash', { command });

test.each([
  'cp .env.example .env',
  'cp -f .env.example .env && npm start',
  'ls -l .env; cat .env.example > .env',
  'mv .env.example .env',
  'echo PORT=4000 > .env',
  'echo PORT=4000 | tee .env',
  ': > .env',
  'cd src && cat > ../.env <<E\nPORT=1\nE',
  'grep -v PORT .env > .env',
  'cat .env | grep -v PORT > .env',
  'rm .env',
  'rm -f .env*',
  '[ -f .env ] && rm .env',
  'if [ -f .env ]; then cp .env.example .env; fi',
  '[ -f src/.env ] || cp .env.example .env',
  `node -e "if (fs.existsSync('.env')) fs.copyFileSync('.env.example', '.env')"`,
  '[ -f .env.example ] && cp .env.example .env',
  'cp .env.example .env; cp .env .env.bak',
  'cp .env.example .env && test -f .env && echo made || echo failed',
  '[ -f .env ] && echo exists; cp .env.example .env',
  'cat .env | cut -d= -f1; cp .env.example .env',
  `python3 -c "open('.env', 'w').write('PORT=1')"`,
])('asks: %s', (command) => {
  expect(asks(command)).toBe(true);
});

test.each([
  'cp .env.example .env.test',
  'cp -n .env.example .env',
  'cp --backup .env.example .env',
  'cp --update=none .env.example .env',
  'ls .env 2>/dev/null || cp .env.example .env',
  '[ ! -f .env ] && cp .env.example .env',
  'if [ -f .env ]; then echo kept; else cp .env.example .env; fi',
  `node -e "if (!fs.existsSync('.env')) fs.copyFileSync('.env.example', '.env')"`,
  'cat .env > .env.old && rm .env',
  'cp .env* backup/ && rm .env',
  'echo "$(grep -v PORT .env)" > .env',
  `node -e "fs.writeFileSync('.env', fs.readFileSync('.env', 'utf8').replace('3000', '4000'))"`,
  'rsync --ignore-existing .env.example .env',
  '[ -f .env ] || cp .env.example .env',
  '[ -f .env ] && echo kept || cp .env.example .env',
  'if [ -f .env ]; then exit; fi; cp .env.example .env',
  `python3 -c "if not Path('.env').exists(): shutil.copy('.env.example', '.env')"`,
  `python3 -c "if os.path.exists('.env'): sys.exit()\nshutil.copy('.env.example', '.env')"`,
  '[[ -e "./.env" ]] || cp .env.example .env',
  'f=.env; if test ! -f "$f"; then cp .env.example "$f"; fi',
  'cp .env .env.bak && cp .env.example .env',
  'mv .env .env.old && cp .env.example .env',
  'echo DEBUG=1 >> .env',
  'echo DEBUG=1 | tee -a .env',
  'touch .env && chmod 600 .env',
  'sed -i s/3000/4000/ .env',
  'sort -o .env .env',
  'grep -v PORT .env | sponge .env',
  'grep -v PORT .env > next && mv next .env',
  `cat > .env <<E\n${SECRET}\nDEBUG=1\nE`,
  `python3 -c "open('.env', 'a').write('DEBUG=1')"`,
  `python3 -c "s = open('.env').read(); open('.env', 'w').write(s.replace('3000', '4000'))"`,
  `node -e "fs.appendFileSync('.env', 'DEBUG=1')"`,
  'git rm --cached .env',
  'rm -f *',
  'ssh host rm .env',
])('passes: %s', (command) => {
  expect(asks(command)).toBe(false);
});

test('file tools and patches are judged alike, and no finding shows a secret', () => {
  const file_path = `${repository.workspace}/.env`;
  const patch = (header: string) => ({ command: `*** Begin Patch\n*** ${header}\n+DEBUG=1\n*** End Patch` });
  expect(findingsOf('Write', { file_path, content: 'PORT=1\n' })).toEqual([
    {
      subject: file_path,
      detail: 'It writes over .env, whose secrets git cannot bring back.',
      situational: true,
      loses: [file_path],
    },
  ]);
  expect(findingsOf('Write', { file_path, content: `export ${SECRET.replace('=', '="')}"\r\n` })).toBeUndefined();
  expect(findingsOf('Edit', { file_path, old_string: '3000', new_string: '1' })).toBeUndefined();
  expect(findingsOf('apply_patch', patch('Update File: .env'))).toBeUndefined();
  expect(findingsOf('apply_patch', patch('Add File: .env'))).toHaveLength(1);
  expect(findingsOf('apply_patch', patch('Delete File: .env'))).toHaveLength(1);
});

test('nothing is lost with settings, placeholders, a spare copy or what is committed', () => {
  repository.write('.env.bak', `${SECRET}\n`);
  expect([asks('rm .env.bak'), asks('cp .env.bak .env'), asks('rm .env.bak .env')]).toEqual([false, false, true]);
  rmSync(`${repository.workspace}/.env.bak`);
  repository.git('add', '-f', '.env');
  repository.git('commit', '-m', 'Track it');
  expect(asks('rm .env')).toBe(false);
  repository.write(
    '.env',
    'PORT=4000\nSTRIPE_KEY=sample-key-1234\nAPI_TOKEN=\nDB_PASSWORD=postgres\n# KEY=old-4f9a1c77\nBUCKET=assets-2024\n',
  );
  expect(asks('rm .env')).toBe(false);
  repository.write('.env', 'DATABASE_URL=postgres://shop:n0t-committed@db/shop\n');
  expect(asks('rm .env')).toBe(true);
  repository.write('.env', "SECRET_KEY='x7#kq$(z!m2v'\n");
  expect(asks('rm .env')).toBe(true);
});

test('keys count too, also when another key takes their place', () => {
  repository.write('../.ssh/id_ed25519', newKey());
  repository.write('new.key', newKey());
  repository.write('release.jks', '\0\x02binary');
  repository.write('test/fixtures/server.key', newKey());
  repository.write('config/master.key', '9f86d081884c7d659a2feaa0c55ad015');
  const lost = [
    'cp new.key ~/.ssh/id_ed25519',
    'openssl genrsa -out new.key',
    'rm release.jks',
    'rm config/master.key',
  ];
  expect(lost.filter(asks)).toEqual(lost);
  expect(asks('rm test/fixtures/server.key')).toBe(false);
});

test('a .env file is seen inside a folder that is deleted', () => {
  repository.write('api/.env', 'JWT_SECRET=its-own-77c1e0\n');
  repository.write('dist/.env', `${SECRET}\n`);
  expect(['rm -rf api', 'rm -rf dist', 'mv api old-api'].map(asks)).toEqual([true, false, false]);
});
