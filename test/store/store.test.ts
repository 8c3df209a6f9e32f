import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Database } from '../../src/store/database.ts';
import { FORMAT } from '../../src/store/migrations.ts';
import { openStore } from '../../src/store/store.ts';
import { newLocation, newStore } from '../fakes/workspace.ts';

const POST = {
  key: '1',
  url: 'https://example.com/1',
  authorId: null,
  state: 'open',
  createdAt: null,
  updatedAt: 10,
  title: 'Zebrafish leak memory',
  prose: 'The aquarium overflows.',
  code: 'drain()',
};

describe('the key', () => {
  test('is made on first start, for its owner alone, and opens the store again', () => {
    const location = newLocation();
    const first = openStore(location);
    first.collections.ensureNamed('kept');
    first.close();
    expect(statSync(location.keyFile).mode & 0o777).toBe(0o600);
    expect(readdirSync(dirname(location.keyFile))).toEqual(['store.key']);
    expect(newStore(location).collections.all()).toMatchObject([{ name: 'kept' }]);
  });

  test('hides all text, in the log as well as in the file', () => {
    const location = newLocation();
    const store = newStore(location);
    store.posts.put(store.collections.ensureNamed('tank').id, POST);
    const folder = dirname(location.path);
    const bytes = readdirSync(folder).map((file) => readFileSync(join(folder, file), 'latin1'));
    expect(bytes.join('').length).toBeGreaterThan(10_000);
    expect(bytes.join('')).not.toMatch(/zebrafish|aquarium|CREATE TABLE/i);
  });

  test('is not replaced when it has gone missing', () => {
    const location = newLocation();
    openStore(location).close();
    rmSync(location.keyFile);
    expect(() => openStore(location)).toThrow(
      `The key to ${location.path} is missing; restore ${location.keyFile} or set TITLESMITH_KEY.`,
    );
    expect(existsSync(location.keyFile)).toBe(false);
  });

  test('must be the right one, and needs no file when it is a setting', () => {
    const location = newLocation();
    openStore({ ...location, key: "it's right" }).close();
    expect(existsSync(location.keyFile)).toBe(false);
    expect(() => openStore({ ...location, key: 'wrong' })).toThrow(
      `The key in TITLESMITH_KEY does not open ${location.path}; use the key that the store was made with.`,
    );
  });

  test('may not be empty, which would switch encryption off', () => {
    const location = newLocation();
    mkdirSync(dirname(location.keyFile));
    writeFileSync(location.keyFile, '\n');
    expect(() => openStore(location)).toThrow(/is empty/);
  });
});

test('work that ends after the store was closed gets an error', () => {
  const store = openStore(newLocation());
  store.close();
  expect(() => store.transaction(() => {})).toThrow('The store is closed.');
  expect(() => store.collections.all()).toThrow('The store is closed.');
});

describe('the format', () => {
  test('is refused when it is newer', () => {
    const location = { ...newLocation(), key: 'key' };
    openStore(location).close();
    const database = new Database(location.path, 'key');
    database.exec(`PRAGMA user_version = ${FORMAT + 1}`);
    database.close();
    expect(() => openStore(location)).toThrow(
      `has format ${FORMAT + 1} and this Titlesmith reads up to ${FORMAT}`,
    );
  });

  // Each file was written in its own format. Never make one again: add one for each later format.
  test.each([1, 2, 3, 4])('%i opens, with its posts, vectors and ledger', (format) => {
    const location = { ...newLocation(), key: 'format-1' };
    mkdirSync(dirname(location.path));
    copyFileSync(join(import.meta.dirname, `format-${format}.db`), location.path);
    const { collections, posts, embeddings, ledger, notes } = newStore(location);

    const { id } = collections.byPlace({ id: 'github:501', name: 'renamed/since', tenant: 'github:77' })!;
    const hidden = collections.all().filter(({ name }) => !collections.publicByName(name));
    expect(hidden.map(({ name }) => name)).toEqual(format === 1 ? [] : ['acme/secret']);
    const post = posts.byKey(id, '1')!;
    expect(post).toMatchObject({ title: 'Zebrafish leak memory', authorId: 'github:9', state: 'open' });
    expect(embeddings.changedSince(id, 0, 'fixture', 9)).toMatchObject([
      { indexed: { id: post.id, vector: new Float32Array([0.6, 0.8]) } },
    ]);
    expect(posts.wasRemoved(id, '2')).toBe(true);

    expect(notes.get('settings discord:1')).toEqual(format < 4 ? undefined : { channels: ['7'], linked: [] });
    expect(ledger.has({ platform: 'github', id: '501/1' })).toBe(true);
    expect(ledger.unfinished('github')).toEqual([]);
    expect(ledger.unfinished('discord').map((name) => ledger.entry(name))).toMatchObject([
      { state: 'waiting', post: { id: '42', body: 'Why does my pump stall?', address: { channel: '7' } } },
    ]);
  });
});

describe('posts', () => {
  test('take a later version', () => {
    const { collections, posts } = newStore();
    const { id } = collections.ensureNamed('tank');
    expect(posts.put(id, POST)).toBe('added');
    expect(posts.put(id, POST)).toBe('unchanged');
    expect(posts.put(id, { ...POST, title: 'Guppies escape', updatedAt: 20 })).toBe('changed');
    expect(posts.put(id, { ...POST, updatedAt: 15 })).toBe('unchanged');
    expect(posts.byKey(id, '1')!.title).toBe('Guppies escape');
  });

  test('never get the vector of text that has been edited since', () => {
    const { collections, posts, embeddings } = newStore();
    const { id } = collections.ensureNamed('tank');
    posts.put(id, POST);
    const [read] = embeddings.missing('e', 1);
    posts.put(id, { ...POST, prose: 'Edited.' });
    embeddings.set(read!, { embedder: 'e', vector: new Float32Array([1]), terms: new Uint32Array() });
    expect(embeddings.missing('e', 1)).toMatchObject([{ prose: 'Edited.' }]);
  });

  test('stay removed', () => {
    const { collections, posts } = newStore();
    const { id } = collections.ensureNamed('tank');
    posts.put(id, POST);
    posts.remove(id, POST.key);
    posts.put(id, { ...POST, updatedAt: 99 });
    expect(posts.count(id)).toBe(0);
  });
});

describe('a collection', () => {
  const place = { id: 'github:1', name: 'Acme/Widgets', tenant: 'github:7' };

  test('that was imported is taken over by the repository of its name, and follows a rename', () => {
    const { collections } = newStore();
    const { id } = collections.ensureNamed('acme/widgets');
    expect(collections.ensureFor(place).id).toBe(id);
    expect(collections.ensureFor({ ...place, name: 'Acme/Gadgets' })).toMatchObject({
      id,
      name: 'Acme/Gadgets',
    });
  });

  test("does not pass to another repository that takes its repository's name", () => {
    const { collections } = newStore();
    const first = collections.ensureFor(place);
    expect(collections.ensureFor({ ...place, id: 'github:2' }).id).not.toBe(first.id);
    expect(collections.ensureFor({ ...place, name: 'Acme/Old' }).id).toBe(first.id);
  });
});
