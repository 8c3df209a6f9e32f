import { InferenceSession, Tensor } from 'onnxruntime-node';
import { expect, test } from 'vitest';
import { seededRandom } from '../../src/decoding/random.ts';
import { Graph } from '../../src/model/graph/builder.ts';
import { candidates } from '../../src/model/graph/candidates.ts';
import { readLikelyTokens } from '../../src/model/likely-tokens.ts';
import { nucleusBySorting } from '../decoding/distribution.ts';

test.each([32128, 32100, 1009])(
  'of %i tokens, the likely ones hold the whole nucleus of peaked and flat rows',
  async (size) => {
    const g = new Graph();
    const likely = candidates(
      g,
      g.input('all', 'float32', ['rows', size]),
      g.input('top_p', 'float32', []),
      size,
    );
    g.output('likely_groups', likely.groups, 'int32');
    g.output('likely_probabilities', likely.probabilities);
    g.output('likely_thresholds', likely.thresholds);
    const session = await InferenceSession.create(g.encode());

    const random = seededRandom(1);
    const rows = [0.1, 0.8, 1, 1.2, 1.5, 3].map((peakedness) => {
      const weights = Float32Array.from({ length: size }, () => (1 - random()) ** -peakedness);
      const total = weights.reduce((a, b) => a + b);
      return weights.map((weight) => weight / total);
    });
    const all = new Tensor(Float32Array.from(rows.flatMap((row) => [...row])), [rows.length, size]);
    for (const topP of [0.3, 0.8, 1]) {
      const found = readLikelyTokens(
        await session.run({ all, top_p: new Tensor(Float32Array.of(topP), []) }),
        size,
      );
      for (const [i, { tokens, probabilities }] of found.entries()) {
        expect(tokens.every((token, j) => probabilities[j] === rows[i][token])).toBe(true);
        const kept = new Set(tokens);
        expect(kept.size).toBe(tokens.length);
        expect([...nucleusBySorting(rows[i], topP).keys()].filter((token) => !kept.has(token))).toEqual([]);
      }
      if (topP < 1) expect(found.at(-1).tokens.length).toBeLessThan(50);
    }
  },
);
