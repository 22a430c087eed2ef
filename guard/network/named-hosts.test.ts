import { expect, test } from 'vitest';
import { hostAndPort } from '@/common/policy/hosts';
import { EXAMPLE_WORLD } from '../rules/examples';
import { hostsNamedIn } from '.';

const named = (tool: string, input: Record<string, unknown>) =>
  hostsNamedIn({ tool, input, cwd: EXAMPLE_WORLD.workspace }, EXAMPLE_WORLD);

test.each([
  ['curl -fsSL https://a.test/x -o b.tar.gz', 'a.test:443'],
  ['curl -X POST -H "Origin: https://no.test" -d https://no.test a.test:8080/x', 'a.test:8080'],
  ['curl --cacert ca.pem --url=https://user:pw@A.test', 'a.test:443'],
  ['U=https://a.test; sh -c "timeout 5 curl $U/$X" | jq .', 'a.test:443'],
  ['curl http://0x0a000001/ http://[fd00::1]:81', '10.0.0.1:80 [fd00::1]:81'],
  ['wget -qO- --referer https://no.test http://a.test', 'a.test:80'],
  ['git -C x clone -b main --depth 1 git@a.test:x/y.git', 'a.test:22'],
  ['git push https://a.test/x.git HEAD:main', 'a.test:443'],
  ['git submodule add ssh://git@a.test:2222/x', 'a.test:2222'],
  ['ssh -i key.pem me@a.test -p 2222 curl -p 1 https://no.test', 'a.test:2222'],
  ['ssh a.test', 'a.test:22'],
  ['scp -P 2200 a.txt me@a.test:/tmp', 'a.test:2200'],
  ['rsync -av -e "ssh -p 2200" ./ a.test:/srv', 'a.test:2200'],
  ['psql -h db.test -p 6432 -c "select 1"', 'db.test:6432'],
  ['psql postgres://u:p@10.0.0.5/shop', '10.0.0.5:5432'],
  ['mysql -h db.test -uroot -psecret', 'db.test:3306'],
  ['redis-cli -h cache.test ping', 'cache.test:6379'],
  ['nc -zv -w 2 a.test 25', 'a.test:25'],
  ['pip install -i https://a.test/simple "x @ git+https://b.test/x.git"', 'a.test:443 b.test:443'],
  ['python3 -m pip install --extra-index-url=https://a.test x', 'a.test:443'],
  ['npm install --registry https://a.test https://b.test/x.tgz', 'b.test:443 a.test:443'],
  ['yarn add x@https://a.test/x.tgz; uv pip install -i https://b.test x', 'a.test:443 b.test:443'],
  ['curl -s -D out.txt a.test; git fetch --depth 1 me@b.test:x v1.2:y', 'a.test:80 b.test:22'],
  ['cargo install --git https://a.test/x', 'a.test:443'],
])('%s connects to %s', (command, hosts) => expect(named('Bash', { command }).map(hostAndPort).join(' ')).toBe(hosts));

test.each([
  'echo https://a.test; grep -r "curl https://a.test" .',
  'git commit -m "See https://a.test"; git remote add up https://a.test/x; git push origin HEAD:main',
  'cat > x.sh <<EOF\ncurl https://a.test\nEOF',
  'curl localhost:3000 127.0.0.1:80 http://[::1]/ http://0.0.0.0:8000 http://app.localhost file:///etc/hosts',
  'curl "https://$HOST/x" "https://$(region).a.test" "$URL"',
  'curl --unix-socket x.sock http://a.test/; curl --resolve a.test:443:127.0.0.1 https://a.test',
  'curl https://a.test$SUFFIX; psql -h "$DB"; git push origin v1.2:refs/tags/x',
  'docker exec web curl https://a.test',
  'ssh staging uptime; ssh -G a.test; scp a.txt ./b.c:d',
  'psql -h /run/postgresql; psql -h localhost; nc -l 0.0.0.0 80',
  'npm config set registry https://a.test; npm run e2e -- https://a.test',
])('%s names no host', (command) => expect(named('Bash', { command })).toEqual([]));

test("the fetch tool's addresses are of their own kind", () => {
  expect(named('WebFetch', { url: 'https://a.test/x\nhttp://localhost' })).toEqual([
    { host: 'a.test', port: 443, kind: 'fetch' },
  ]);
  expect(named('Write', { content: 'curl https://a.test' })).toEqual([]);
});
