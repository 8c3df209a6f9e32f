import { expect, test } from 'vitest';
import { seededRandom } from '../../src/decoding/random.ts';
import { PostIndex } from '../../src/similar/post-index.ts';
import { hashOf, termsOf } from '../../src/similar/terms.ts';

test('past its short list, the index still finds each post by a vector near its own, also after removals', () => {
  const random = seededRandom(1);
  // As real ones do, the vectors share a large part.
  const vectors = Array.from({ length: 9000 }, () => Float32Array.from({ length: 96 }, () => random()));
  for (const vector of vectors) vector.set(vector.map((value, _, all) => value / Math.hypot(...all)));
  const terms = termsOf({ title: 'pump', prose: '', code: '' });
  const index = new PostIndex();
  for (const [id, vector] of vectors.entries()) index.put({ id, key: '', createdAt: null, vector, terms });
  for (let id = 0; id < 3000; id++) index.remove(id);

  for (let id = 0; id < vectors.length; id += 211) {
    const near = vectors[id]!.map((value) => value + 0.04 * (random() - 0.5));
    const found = index.nearest(near, 100).map(({ entry }) => entry.id);
    expect(found.indexOf(id)).toBe(id < 3000 ? -1 : 0);
  }
  expect(index.postsWith(hashOf(terms[0]!))).toBe(6000);
});

test('stored terms keep their meaning', () => {
  const text = { title: 'Parsing fails', prose: 'See #12 for parseConfig', code: 'std::fs #13' };
  expect([...termsOf(text)]).toMatchInlineSnapshot(`
    [
      3614172512,
      2250713922,
      2359559461,
      1330857157,
      3956022501,
      3565825909,
      3418388373,
      2826573477,
      3144875605,
      945058901,
      4029423541,
    ]
  `);
});
