import { copyFileSync, readFileSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { forgetAuthor, forgetCollection, forgetPost } from '../../src/similar/forget.ts';
import { Database } from '../../src/store/database.ts';
import { openStore, type Store } from '../../src/store/store.ts';
import { wordVector } from '../fakes/inference.ts';
import { fill, newBot, newLocation, newStore } from '../fakes/workspace.ts';

const SECRET = {
  url: 'https://stackoverflow.com/questions/7/zebrafish-leak',
  title: 'Zebrafish leak',
  body: 'The quokka overflows. '.repeat(400),
  authorId: 'stackoverflow.com:31337',
};
const others = (from: number) =>
  Array.from({ length: 100 }, (_, i) => ({
    id: from + i,
    title: `Wombat ${from + i}`,
    body: `word${i} zeal quota`,
  }));

/** Every page of the file, free ones too, without its encryption. */
function decrypted(path: string): Buffer {
  copyFileSync(path, `${path}.copy`);
  const database = new Database(`${path}.copy`, 'key');
  database.exec("PRAGMA journal_mode = DELETE; PRAGMA rekey = ''");
  return readFileSync(`${path}.copy`);
}

test.each([
  ['post', (store: Store) => forgetPost(store, 'https://stackoverflow.com/q/7'), 1],
  ['author', (store: Store) => forgetAuthor(store, SECRET.authorId), 1],
  ['collection', (store: Store) => forgetCollection(store, store.collections.byName('so')!.id), 201],
])('a forgotten %s leaves no word and no vector in the decrypted file', async (_, forget, count) => {
  const location = { ...newLocation(), key: 'key' };
  // Stays open, as a running bot's does.
  const running = newStore(location);
  await fill(running, 'so', [...others(100), SECRET, ...others(200)]);
  await fill(running, 'kept', others(300));
  const { id } = running.collections.byName('so')!;
  const vector = wordVector('');
  vector.fill(0.123456);
  running.posts.setEmbedding(running.posts.byKey(id, SECRET.url)!, { embedder: 'words', vector });
  // The text index drops the letters that a word shares with the one before it.
  const traces = ['brafish', 'kka', '31337', Buffer.from(vector.buffer, 0, 16)];
  const found = () => {
    const bytes = decrypted(location.path);
    return traces.map((trace) => bytes.includes(trace));
  };
  openStore(location).close();
  expect(found()).toEqual([true, true, true, true]);

  const store = openStore(location);
  expect(forget(store)).toBe(count);
  store.close();
  expect(found()).toEqual([false, false, false, false]);
  expect(statSync(`${location.path}-wal`).size).toBe(0);
  expect(running.posts.matchWords(running.collections.byName('kept')!.id, ['wombat'])).toHaveLength(100);
});

test('a forgotten post goes from every collection, and an import does not bring it back', async () => {
  const store = newStore();
  const rows = [SECRET, { id: 77, title: 'Another' }];
  for (const name of ['a', 'b']) await fill(store, name, rows);
  expect(forgetPost(store, SECRET.url)).toBe(2);
  expect(await fill(store, 'a', rows)).toMatchObject({ added: 0 });
  expect(store.collections.all().map(({ id }) => store.posts.count(id))).toEqual([1, 1]);
});

test.each([
  ['its URL since a rename', (store: Store) => forgetPost(store, 'https://github.com/acme/new/issues/1')],
  ['its author', (store: Store) => forgetAuthor(store, 'github:9')],
])('a post that waits for its reply is withdrawn by %s', (_, forget) => {
  const { bot, store } = newBot();
  const place = { id: 'github:1', name: 'acme/new', tenant: 'github:1' };
  const url = 'https://github.com/acme/old/issues/1';
  const listing = { place, key: '1', url, state: null, createdAt: 1, updatedAt: 1 };
  const source = { platform: 'github', id: '1/1', authorId: 'github:9', address: {}, listing };
  bot.receive({ ...source, kind: 'issue', asked: false, title: 'Help', body: 'Pump', markup: 'markdown' });
  expect(store.ledger.unfinished('github')).toHaveLength(1);
  expect(forget(store)).toBe(1);
  expect(store.ledger.unfinished('github')).toEqual([]);
});
