// Each file in fixtures/ is a backup made by a released format version. Never change one: add the next beside it.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { SessionHandle } from './support/client';
import { freePort, TestConsole } from './support/console';
import { expect, test } from './support/test';

const FIXTURES = path.join(import.meta.dirname, 'fixtures');

for (const name of readdirSync(FIXTURES).filter((file) => file.endsWith('.tar.gz'))) {
  test(`the data in ${name} opens whole`, async () => {
    // What the API answered when the backup was made, by route.
    const { signIn, replies, checkpointed } = JSON.parse(
      readFileSync(path.join(FIXTURES, name.replace('.tar.gz', '.json')), 'utf8'),
    );
    const app = new TestConsole(await freePort(), { env: { AGENT_GUARD_RETENTION_DAYS: '36500' } });
    try {
      await app.cli('restore', path.join(FIXTURES, name));
      await app.serve();
      await app.owner.post('/api/sign-in', signIn);
      for (const [route, reply] of Object.entries(replies))
        expect(await app.owner.get(route), route).toMatchObject(reply as object);

      const session = new SessionHandle(app.owner, replies['/api/sessions'].items[0].id);
      await app.owner.post(`${session.path}/resume`, {
        prompt: 'echo "stored value of ${#DEPLOY_KEY} characters"\ntouch forbidden',
      });
      await session.waitForScreen('stored value of 22 characters');
      await session.waitForScreen('no-forbidden');
      if (checkpointed) {
        // Files that were discarded before the backup, and that its oldest checkpoint of discarded work holds.
        await session.waitForState('idle');
        const [saved] = await session.events('checkpoint_saved');
        await app.owner.post(`${session.path}/checkpoints/${saved!.checkpoint}/restore`);
        const { workspace } = await session.view();
        for (const [file, text] of Object.entries(checkpointed))
          expect(readFileSync(path.join(workspace!, file), 'utf8')).toBe(text);
      }
      expect(await app.owner.get('/api/audit/verify')).toMatchObject({ intact: true });
    } finally {
      await app.remove();
    }
  });
}
