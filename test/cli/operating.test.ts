import { once } from 'node:events';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { KNOWN_SETTINGS } from '../../src/cli/unknown-settings.ts';
import { DISCORD_TOKEN, READ_AND_WRITE } from '../fakes/discord/world.ts';
import { APP_ID, PRIVATE_KEY } from '../fakes/github/world.ts';
import { newDiscord, newGitHub } from '../fakes/platforms.ts';
import { RedisServer } from '../fakes/redis.ts';
import { Titlesmith } from '../fakes/titlesmith.ts';
import { scratch } from '../model/tiny.ts';

const QUICK = { TITLESMITH_MODEL: 'fast', TITLESMITH_SAMPLES: '10' };
const POST = {
  id: 1,
  title: 'Sort a list by length',
  body: 'How do I sort a list of words by their length?',
};

async function served(titlesmith: Titlesmith, line = 'The API listens'): Promise<Titlesmith> {
  onTestFinished(async () => void (await titlesmith.stop()));
  await titlesmith.serve(line);
  return titlesmith;
}

test('beside a running serve, a second is refused, and a backup restores with its key alone', async () => {
  const [folder, restored] = [scratch(), scratch()];
  const titlesmith = await served(new Titlesmith(folder, { ...QUICK, TITLESMITH_MOED: 'off' }));
  expect(titlesmith.log).toContain('TITLESMITH_MOED is no setting; the nearest is TITLESMITH_MODE');
  await expect(titlesmith.run('serve')).rejects.toThrow(/Another "titlesmith serve" is using/);
  expect(await (await fetch(`${titlesmith.apiUrl}/metrics`)).text()).toContain(
    'titlesmith_queue_depth{priority="asked"} 0',
  );

  writeFileSync(join(folder, 'rows.jsonl'), JSON.stringify(POST));
  await titlesmith.run('import', 'rows.jsonl', '--collection', 'so');
  await titlesmith.run('backup', 'copy.db');
  await expect(titlesmith.run('backup', 'copy.db')).rejects.toThrow('copy.db exists');
  expect(readFileSync(join(folder, 'copy.db'), 'latin1')).not.toMatch(/Sort a list|SQLite/);

  mkdirSync(join(restored, 'data'));
  copyFileSync(join(folder, 'copy.db'), join(restored, 'data/store.db'));
  await expect(new Titlesmith(restored).run('serve')).rejects.toThrow(/The key .* is missing/);
  copyFileSync(join(folder, 'key'), join(restored, 'key'));
  const { similar } = await (await served(new Titlesmith(restored, QUICK))).suggest({
    body: POST.body,
    collection: 'so',
  });
  expect(similar).toMatchObject([{ title: POST.title }]);
});

test('doctor names each fault with its fix, and passes once they are mended', async () => {
  const [discord, github] = [await newDiscord(), await newGitHub()];
  const titlesmith = new Titlesmith(scratch(), {
    ...{ ...QUICK, DISCORD_TOKEN, DISCORD_API_URL: discord.apiUrl },
    ...{ GITHUB_APP_ID: String(APP_ID), GITHUB_PRIVATE_KEY: PRIVATE_KEY, GITHUB_API_URL: github.apiUrl },
  });
  const faults = (settings = {}) =>
    titlesmith
      .with(settings)
      .run('doctor')
      .then(
        () => [],
        ({ stdout }) => stdout.match(/^FAIL.*/gm),
      );
  const all = { permissions: github.permissions, bot: discord.world.botPermissions };
  github.permissions = { ...all.permissions, discussions: 'read' };
  expect(await faults({ TITLESMITH_MODEL: 'absent', DISCORD_TOKN: 'x' })).toEqual([
    'FAIL  Settings: DISCORD_TOKN is no setting; the nearest is DISCORD_TOKEN.',
    expect.stringContaining('Models: The model "absent" is neither a folder nor a hub name'),
    'FAIL  Discord: Its commands are not registered; run "titlesmith setup discord".',
    expect.stringMatching(/GitHub: Installation \d+ lacks discussions \(write\); add that/),
  ]);
  await titlesmith.run('setup', 'discord');
  github.permissions = all.permissions;
  discord.world.botPermissions = READ_AND_WRITE;
  expect(await faults()).toEqual([
    expect.stringMatching(/it lacks Manage Threads\. Invite it again with https/),
  ]);
  discord.world.botPermissions = all.bot;
  expect(await faults()).toEqual([]);
});

test.runIf(process.env.TEST_REDIS)(
  'with Redis, serve loads no model, and a worker does the work',
  async () => {
    const redis = await new RedisServer().start();
    onTestFinished(() => redis.kill());
    const titlesmith = new Titlesmith(scratch(), { REDIS_URL: redis.url, TITLESMITH_MODEL: 'absent' });
    await expect(titlesmith.run('doctor')).rejects.toMatchObject({
      stdout: expect.stringContaining('No worker of this version'),
    });
    const worker = titlesmith.with(QUICK).start('worker');
    onTestFinished(() => void worker.kill('SIGKILL'));
    await served(titlesmith);
    expect((await titlesmith.suggest({ body: POST.body })).titles[0].text).toMatch(/sort|length/i);
    worker.kill('SIGTERM');
    expect((await once(worker, 'exit'))[0]).toBe(0);
    expect(await titlesmith.stop()).toBe(0);
  },
);

test('.env.example lists every setting', () => {
  const example = readFileSync('.env.example', 'utf8');
  expect(KNOWN_SETTINGS.filter((name) => !example.includes(`#${name}=`))).toEqual([]);
});
