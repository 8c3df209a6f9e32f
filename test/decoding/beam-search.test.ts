import { expect, test } from 'vitest';
import { beamSearch } from '../../src/decoding/beam-search.ts';

/** By last token: the chances of the end (0), and of tokens 1 to 3. */
const NEXT = [
  [0.001, 0.6, 0.398, 0.001],
  [0.4, 0.001, 0.3, 0.299],
  [0.01, 0.01, 0.01, 0.97],
  [0.97, 0.01, 0.01, 0.01],
];
const next = async (beams) =>
  beams.map(({ token }) => Float32Array.from(NEXT[token], (p) => 5 + Math.log(p)));
const grammar = { startToken: 0, endToken: 0, maxTokens: 6 };

test('a wider beam finds the likely title that begins with a less likely token', async () => {
  expect(await beamSearch(next, 1, grammar)).toEqual([[1]]);
  expect(await beamSearch(next, 2, grammar)).toEqual([[2, 3], [1]]);
});
