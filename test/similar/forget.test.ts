import { copyFileSync, readFileSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { forgetAuthor, forgetCollection, forgetPost } from '../../src/similar/forget.ts';
import { termsOf } from '../../src/similar/terms.ts';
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
  const terms = termsOf({ title: 'zebrafish quokka', prose: '', code: '' });
  running.embeddings.set(running.posts.byKey(id, SECRET.url)!, { embedder: 'words', vector, terms });
  const traces = ['brafish', 'kka', '31337', Buffer.from(vector.buffer, 0, 16), Buffer.from(terms.buffer)];
  const found = () => {
    const bytes = decrypted(location.path);
    return traces.map((trace) => bytes.includes(trace));
  };
  openStore(location).close();
  expect(found()).toEqual(traces.map(() => true));

  const store = openStore(location);
  expect(await forget(store)).toBe(count);
  store.close();
  expect(found()).toEqual(traces.map(() => false));
  expect(statSync(`${location.path}-wal`).size).toBe(0);
  expect(running.posts.count(running.collections.byName('kept')!.id)).toBe(100);
});

test('a forgotten post goes from every collection, and an import does not bring it back', async () => {
  const store = newStore();
  const rows = [SECRET, { id: 77, title: 'Another' }];
  for (const name of ['a', 'b']) await fill(store, name, rows);
  expect(await forgetPost(store, SECRET.url)).toBe(2);
  expect(await fill(store, 'a', rows)).toMatchObject({ added: 0 });
  await fill(store, 'c', [{ id: 7, title: 'By its short URL' }]);
  expect(store.collections.all().map(({ id }) => store.posts.count(id))).toEqual([1, 1]);
});

test.each([
  ['its URL', (store: Store) => forgetPost(store, 'https://github.com/acme/new/issues/1')],
  ['its author', (store: Store) => forgetAuthor(store, 'github:9')],
])('a post that waits for its reply is withdrawn by %s', async (_, forget) => {
  const { bot, store } = newBot();
  const place = { id: 'github:1', name: 'acme/new', tenant: 'github:1' };
  const url = 'https://github.com/acme/new/issues/1';
  const listing = { place, key: '1', url, state: null, createdAt: 1, updatedAt: 1 };
  const source = { platform: 'github', id: '1/1', authorId: 'github:9', address: {}, listing };
  bot.receive({ ...source, kind: 'issue', asked: false, title: 'Help', body: 'Pump', markup: 'markdown' });
  expect(store.ledger.unfinished('github')).toHaveLength(1);
  expect(await forget(store)).toBe(1);
  expect(store.ledger.unfinished('github')).toEqual([]);
});

test.each([
  ['https://codeberg.org/acme/app/issues/1', []],
  ['https://help.example/questions/2024/a', [1]],
  ['https://github.com/acme/app/discussions/5#a', [3]],
  ['https://github.com/Acme/App/issues/1#issuecomment-9', [0]],
])('forgetting %s takes no other post', async (url, gone) => {
  const store = newStore();
  const urls = [
    'https://github.com/acme/app/issues/1',
    ...['a', 'b'].map((end) => `https://help.example/questions/2024/${end}`),
    ...['a', 'b'].map((end) => `https://github.com/acme/app/discussions/5#${end}`),
  ];
  await fill(
    store,
    'mixed',
    urls.map((url) => ({ url, title: 'T' })),
  );
  await forgetPost(store, url);
  expect([...urls.keys()].filter((i) => !store.posts.byKey(1, urls[i]!))).toEqual(gone);
});

test("a repository's posts follow its rename, and it stays private when it is forgotten", async () => {
  const store = newStore();
  await fill(
    store,
    'acme/old',
    [1, 2].map((number) => ({ repo: 'acme/old', number, title: 'T' })),
  );
  const place = { id: 'github:1', name: 'acme/old', tenant: 'github:1', isPrivate: true };
  store.collections.ensureFor(place);
  const { id } = store.collections.ensureFor({ ...place, name: 'acme/new' });
  expect(await forgetPost(store, 'https://github.com/acme/old/issues/1')).toBe(0);
  expect(await forgetPost(store, 'https://github.com/acme/new/issues/1')).toBe(1);
  expect(await forgetCollection(store, id)).toBe(1);
  await fill(store, 'acme/new', [{ repo: 'acme/new', number: 3, title: 'T' }]);
  expect(store.collections.publicByName('acme/new')).toBeUndefined();
});

test('an import without authors leaves the known ones', async () => {
  const store = newStore();
  await fill(store, 'so', [SECRET]);
  await fill(store, 'so', [{ ...SECRET, authorId: undefined }]);
  expect(await forgetAuthor(store, SECRET.authorId)).toBe(1);
});
