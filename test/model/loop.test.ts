import { expect, test } from 'vitest';
import { seededRandom } from '../../src/decoding/random.ts';
import { DEVICES } from '../../src/model/devices.ts';
import { sample } from '../../src/titles/sample.ts';
import { chiSquareZ, exactDistribution } from '../decoding/distribution.ts';
import { expected, open, probabilitiesAfter, SHAPES, tinyFolder } from './tiny.ts';

const { post } = expected('flan-t5');
const posts = [post.slice(0, 9), post.slice(20, 50)];

test.each([
  ["CUDA's loop, run on the CPU,", DEVICES.cuda.variant],
  ['the prefix tree', { batched: true }],
])("%s draws each post of a batch from the model's nucleus", async (_, variant) => {
  const plain = await open(tinyFolder('flan-t5'));
  const model = await open(tinyFolder('flan-t5'), variant);
  const samples = await sample(
    model,
    posts,
    [seededRandom(1), seededRandom(2)],
    { samples: 2000, topP: 0.4 },
    3,
  );
  for (const [i, ids] of posts.entries()) {
    const next = async (prefix) => (await probabilitiesAfter(plain, ids, [0, ...prefix])).at(-1);
    const exact = await exactDistribution(next, 0.4, plain.config.endToken, 3);
    expect(exact.size).toBeGreaterThan(10);
    expect(Math.abs(chiSquareZ(samples[i], exact))).toBeLessThan(3);
    expect(chiSquareZ(samples[1 - i], exact)).toBeGreaterThan(10);
  }
});

test.each(SHAPES)(
  'with a nucleus of one token, the loop and the tree write the same on a tiny %s',
  async (shape) => {
    const greedy = async (variant) =>
      sample(await open(tinyFolder(shape), variant), posts, [seededRandom(1), seededRandom(2)], {
        samples: 1,
        topP: 0.001,
      });
    expect(await greedy(DEVICES.cuda.variant)).toEqual(await greedy({ batched: true }));
  },
);
