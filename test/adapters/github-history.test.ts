/** `backfill` and the Action, which read GitHub with a token. */
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runAction } from '../../adapters/github/action.ts';
import { openRepository } from '../../adapters/github/backfill.ts';
import { patientClient } from '../../adapters/github/client.ts';
import { openMemoryStore } from '../../src/store/store.ts';
import type { FakeGitHub } from '../fakes/github/github.ts';
import { REPO, TOKEN, timestamp } from '../fakes/github/world.ts';
import { newGitHub, storedTitles } from '../fakes/platforms.ts';
import { Titlesmith } from '../fakes/titlesmith.ts';
import { newBot, newStore } from '../fakes/workspace.ts';
import { scratch } from '../model/tiny.ts';

const PUMP = { title: 'Pump stalls under heavy load', body: 'The pump stalls under heavy load.' };
const WEAK = { ...PUMP, title: 'Help' };

/** Every tenth is a pull request, and some have no author or no body. */
function addHistory(github: FakeGitHub, count: number): void {
  for (let i = 0; i < count; i++) {
    const time = timestamp(1e12 + 500 * i);
    const odd = { ...(i % 10 === 9 && { pull_request: {} }), ...(i % 7 === 0 && { user: null }) };
    github.add({
      title: `Topic ${i}`,
      body: i % 3 ? 'Text' : null,
      state: 'closed',
      created_at: time,
      updated_at: time,
      ...odd,
    });
  }
}

const pagesRead = ({ requests }: FakeGitHub) => requests.filter((line) => line.includes('/issues?')).length;

test('20,000 issues are read by their Link headers, and a stopped reading goes on where it was', async () => {
  const github = await newGitHub();
  addHistory(github, 20_000);
  const store = openMemoryStore();
  async function read(stopAt?: number) {
    const { bot, inference } = newBot({ store });
    // The vectors are not what this is about.
    inference.embed = () => new Promise(() => {});
    const onProgress = (posts: number) => void (posts === stopAt && bot.stop());
    const client = patientClient({ token: TOKEN, apiUrl: github.apiUrl }, () => false);
    return (await openRepository(bot, client, REPO, { pauseMs: 0, hasToken: true, onProgress })).run();
  }
  await expect(read(9000)).rejects.toThrow(/abort/);
  await read();
  expect([store.posts.count(1), pagesRead(github)]).toEqual([18_000, 201]);
});

test('backfill survives a kill, and makes the repository searchable', async () => {
  const [github, folder] = [await newGitHub(), scratch()];
  addHistory(github, 350);
  github.add(PUMP);
  const titlesmith = new Titlesmith(folder, {
    GITHUB_API_URL: github.apiUrl,
    GITHUB_TOKEN: TOKEN,
    TITLESMITH_MODEL: 'fast',
  });
  const killed = titlesmith.start('backfill', REPO);
  github.beforeRequest = async () => void (pagesRead(github) === 3 && killed.kill('SIGKILL'));
  await once(killed, 'close');
  github.beforeRequest = async () => {};

  expect((await titlesmith.run('backfill', 'acme/widgets')).stdout).toBe(
    'acme/widgets is up to date; 137 posts were read.\n',
  );
  writeFileSync(join(folder, 'post.md'), PUMP.body);
  const { stdout } = await titlesmith.run('suggest', 'post.md', '--collection', REPO, '--json');
  expect(JSON.parse(stdout).similar).toMatchObject([{ title: PUMP.title }]);
  await expect(titlesmith.run('backfill', 'acme/none')).rejects.toThrow(
    'Cannot read acme/none: there is no such',
  );
});

describe('the Action', () => {
  /** Runs for the last event, or else on schedule. Without a store, it has no cache. */
  async function run(github: FakeGitHub, event?: string, store = newStore()) {
    const made = newBot({ store });
    const last = event ? { event, payload: {} } : github.deliveries.at(-1);
    await runAction(
      made.bot,
      { ...last, token: TOKEN, apiUrl: github.apiUrl, repository: REPO, pauseMs: 0 },
      made.log,
    );
    await made.bot.stop();
    return made;
  }

  test('with no cache, it reads only the newest issues, and keeps to one comment from run to run', async () => {
    const github = await newGitHub();
    addHistory(github, 1000);
    github.add(PUMP);
    const number = await github.open(WEAK);
    await run(github);
    expect(pagesRead(github)).toBe(4);
    await run(github);
    expect(github.botComments(number)).toEqual([expect.stringMatching(/About pump.*issues\/1001/s)]);

    await github.change(number, { body: 'Valves leak' });
    await run(github);
    expect(github.botComments(number)).toEqual([expect.stringContaining('About valves')]);
    await github.comment(number, '/retitle 2');
    await run(github);
    expect(github.repo.topics.get(number).title).toBe('About leak');

    github.deleteComment(github.repo.commentsOn(number)[0].id);
    await github.change(number, WEAK);
    await run(github);
    expect(github.botComments(number)).toEqual([]);
  });

  test('with an index, it fetches what has changed, and shows no link that is gone', async () => {
    const github = await newGitHub();
    const [kept, deleted] = [github.add({ ...PUMP, updated_at: timestamp(1e11) }), github.add(PUMP)];
    addHistory(github, 500);
    const { store } = await run(github, 'schedule');
    github.repo.topics.delete(deleted.number);
    const later = github.add(PUMP);
    const number = await github.open(PUMP);
    github.requests.length = 0;
    await run(github, undefined, store);
    expect(pagesRead(github)).toBe(1);
    expect(
      github
        .botComments(number)[0]
        .match(/(?<=issues\/)\d+/g)
        .map(Number)
        .sort(),
    ).toEqual([kept.number, later.number]);
  });

  test('once a week, a scheduled run drops what was deleted', async () => {
    const github = await newGitHub();
    const [{ number }] = [{ title: 'Gone' }, { title: 'Issue' }, { title: 'Talk', category: {} }].map(
      (each) => github.add(each),
    );
    const { store } = await run(github, 'schedule');
    github.repo.topics.delete(number);
    store.notes.set('pruned at github:501', Date.now() - 8 * 86_400_000);
    expect(storedTitles(await run(github, 'schedule', store))).toEqual(['Issue', 'Talk']);
  });

  test('a scheduled run indexes linked repositories if they are public, and fails on a faulty file', async () => {
    const github = await newGitHub();
    github.add({ title: 'Open' }, github.addRepository('Acme/Parts'));
    github.add({ title: 'Secret' }, github.addRepository('Acme/Secret', { private: true }));
    github.repo.settings = 'linkedRepositories: [acme/secret, acme/parts]';
    const store = newStore();
    await expect(run(github, 'schedule', store)).rejects.toThrow('acme/secret is private');
    expect(storedTitles({ store })).toEqual(['Open']);
    github.repo.settings = 'mdoe: off';
    await expect(run(github, 'workflow_dispatch')).rejects.toThrow('the nearest is "mode"');
  });

  test('the command reads the standard variables, and comments with the real models', async () => {
    const [github, folder] = [await newGitHub(), scratch()];
    const titlesmith = new Titlesmith(folder, {
      GITHUB_API_URL: github.apiUrl,
      GITHUB_TOKEN: TOKEN,
      TITLESMITH_MODEL: 'fast',
    });
    await expect(titlesmith.run('action')).rejects.toThrow(
      'needs GITHUB_REPOSITORY, GITHUB_EVENT_NAME, GITHUB_EVENT_PATH',
    );
    github.add(PUMP);
    const number = await github.open({
      title: 'Help',
      body: `${PUMP.body} It stops after a minute, and the motor gets hot.`,
      category: {},
    });
    writeFileSync(join(folder, 'event.json'), JSON.stringify(github.deliveries[0].payload));
    await titlesmith
      .with({ GITHUB_REPOSITORY: REPO, GITHUB_EVENT_NAME: 'discussion', GITHUB_EVENT_PATH: 'event.json' })
      .run('action');
    expect(github.botComments(number)).toEqual([expect.stringMatching(/1\. .*pump.*issues\/1\)/is)]);
  });
});
