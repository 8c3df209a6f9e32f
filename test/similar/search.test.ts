import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { textToEmbed, toPostText } from '../../src/similar/post-text.ts';
import { CUT_OFF, namedCollection, type Query, Search } from '../../src/similar/search.ts';
import type { Store } from '../../src/store/store.ts';
import { wordVector } from '../fakes/inference.ts';
import { fill, newLocation, newStore } from '../fakes/workspace.ts';

const PUMP = 'Pump stalls under heavy load';

function issues(...titles: string[]) {
  return titles.map((title, i) => ({ repo: 'acme/widgets', number: i + 1, title }));
}

function query(store: Store, prose: string, rest: Partial<Query> = {}): Query {
  const text = toPostText('', { prose, code: [] });
  const collections = [namedCollection(store, 'acme/widgets')];
  return { text, vector: wordVector(textToEmbed(text)), collections, cutOff: CUT_OFF.unasked, ...rest };
}

function titles(search: Search, asked: Query): string[] {
  return search.links(asked).map(({ title }) => title);
}

test('among three posts, the related one is found and an unrelated post finds none', async () => {
  const store = newStore();
  await fill(store, 'acme/widgets', issues('Dark theme request', PUMP, 'Typo in readme'));
  const search = new Search(store, 'words');
  expect(search.links(query(store, 'The pump stalls under heavy load'))).toEqual([
    {
      title: PUMP,
      url: 'https://github.com/acme/widgets/issues/2',
      state: null,
      // One value apart from two equal ones has a z-score of √2, in both measures.
      score: expect.closeTo(3 * Math.SQRT2),
      similarity: expect.closeTo(1),
    },
  ]);
  expect(titles(search, query(store, 'Pump colour is ugly on my monitor'))).toEqual([]);
});

test('the only post of a collection is found, but not by itself', async () => {
  const store = newStore();
  await fill(store, 'acme/widgets', issues(PUMP));
  const search = new Search(store, 'words');
  expect(titles(search, query(store, PUMP))).toEqual([PUMP]);
  expect(titles(search, query(store, PUMP, { ownKey: '1' }))).toEqual([]);
});

test('a number cites a post of the one collection that is searched', async () => {
  const store = newStore();
  await fill(store, 'acme/widgets', issues(PUMP, `${PUMP} too`));
  expect(titles(new Search(store, 'words'), query(store, PUMP, { cited: new Set(['#1']) }))).toEqual([
    `${PUMP} too`,
  ]);
});

test('words decide between posts whose vectors are equal, and three links are the most', async () => {
  const store = newStore();
  const flat = { name: 'flat', embed: async (texts: string[]) => texts.map(() => new Float32Array([1])) };
  const fillers = ['Dark theme', 'Readme typo', 'Add logo', 'Slow tests'];
  await fill(
    store,
    'acme/widgets',
    issues(...fillers, 'Pump hums', 'Pump stalled', 'ENOSPC stalls pump'),
    flat,
  );
  const asked = query(store, 'pump stalling with ENOSPC', { vector: new Float32Array([1]) });
  expect(titles(new Search(store, 'flat'), asked)).toEqual([
    'ENOSPC stalls pump',
    'Pump stalled',
    'Pump hums',
  ]);
});

test("another collection's posts and another embedder's vectors are not searched", async () => {
  const store = newStore();
  await fill(store, 'acme/widgets', issues('Dark theme request'));
  await fill(store, 'acme/secret', issues(PUMP));
  expect(titles(new Search(store, 'words'), query(store, PUMP, { cutOff: -1 }))).toEqual([
    'Dark theme request',
  ]);
  expect(titles(new Search(store, 'other'), query(store, PUMP, { cutOff: -1 }))).toEqual([]);
});

test("vectors are read once, and another connection's changes are noticed", async () => {
  const location = newLocation();
  const [store, other] = [newStore(location), newStore(location)];
  await fill(store, 'acme/widgets', issues('Dark theme request'));
  const search = new Search(store, 'words');
  const asked = query(store, PUMP);
  const reads = vi.spyOn(store.posts, 'vectorsSince');

  expect([titles(search, asked), titles(search, asked)]).toEqual([[], []]);
  expect(reads).toHaveBeenCalledTimes(1);

  await fill(other, 'acme/widgets', issues('Dark theme request', PUMP));
  expect(titles(search, asked)).toEqual([PUMP]);
  expect(reads.mock.results.at(-1)!.value).toHaveLength(1);

  other.posts.remove(asked.collections[0]!, '2');
  expect(titles(search, asked)).toEqual([]);
});

test('any text can be stored and searched for', async () => {
  const store = newStore();
  const { id } = store.collections.ensureNamed('acme/widgets');
  const search = new Search(store, 'words');
  const piece = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('"', 'NEAR(', ' AND ', 'a:b*', '\0', '\ud800'),
  );
  const anyText = fc.array(piece).map((pieces) => `pump ${pieces.join('')}`);
  const facts = {
    key: '1',
    url: 'https://example.com/',
    authorId: null,
    state: null,
    createdAt: null,
    updatedAt: 0,
  };
  fc.assert(
    fc.property(anyText, (prose) => {
      const asked = query(store, prose);
      store.posts.put(id, { ...facts, ...asked.text });
      const stored = store.posts.byKey(id, '1')!;
      store.posts.setEmbedding(stored, { embedder: 'words', vector: asked.vector });
      expect(stored).toMatchObject(asked.text);
      expect(search.links(asked)).toHaveLength(1);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('an unknown collection is answered with the known ones', async () => {
  const store = newStore();
  await fill(store, 'acme/widgets', issues(PUMP));
  expect(() => namedCollection(store, 'acme')).toThrow(
    'There is no collection named "acme"; the collections are acme/widgets.',
  );
});
