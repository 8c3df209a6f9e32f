import { expect, test } from 'vitest';
import { loadModel } from '../../dist/src/titles/model.js';
import { seededRandom } from '../../src/decoding/random.ts';
import { DEVICES } from '../../src/model/devices.ts';
import { sample } from '../../src/titles/sample.ts';
import { chiSquareZ, exactDistribution } from '../decoding/distribution.ts';
import { cache, expected, open, probabilitiesAfter, SHAPES, tinyFolder } from '../model/tiny.ts';

const { post } = expected('flan-t5');
const posts = [post.slice(0, 9), post.slice(20, 50)];

const TEMPERATURE = 0.9;
const folder = tinyFolder('flan-t5');

async function exactFor(ids: number[]) {
  const plain = await open(folder);
  const next = async (prefix) => (await probabilitiesAfter(plain, ids, [0, ...prefix], TEMPERATURE)).at(-1);
  return exactDistribution(next, 0.4, plain.config.endToken, 3);
}

test.each([
  ["CUDA's loop, run on the CPU,", () => open(folder, DEVICES.cuda.variant)],
  ['the prefix tree', () => open(folder, { batched: true })],
])("%s draws each post of a batch from the model's nucleus", async (_, load) => {
  const model = await load();
  const samples = await sample(
    model,
    posts,
    [seededRandom(1), seededRandom(2)],
    { samples: 2000, topP: 0.4, temperature: TEMPERATURE },
    3,
  );
  for (const [i, ids] of posts.entries()) {
    const exact = await exactFor(ids);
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
        temperature: 1,
      });
    expect(await greedy(DEVICES.cuda.variant)).toEqual(await greedy({ batched: true }));
  },
);

test('two threads together draw all the samples, independently, and the same again for the same seed', async () => {
  // From the build, since a thread cannot start from TypeScript.
  const model = await loadModel({ model: folder, device: 'cpu', precision: 'fp32', threads: 2 }, cache);
  expect(model.twin).toBeDefined();
  const draw = async () =>
    (
      await sample(
        model,
        [posts[0]],
        [seededRandom(1)],
        { samples: 1999, topP: 0.4, temperature: TEMPERATURE },
        3,
      )
    )[0];
  const samples = await draw();
  expect(samples.reduce((sum, { count }) => sum + count, 0)).toBe(1999);
  expect(Math.abs(chiSquareZ(samples, await exactFor(posts[0])))).toBeLessThan(3);
  expect(await draw()).toEqual(samples);
});
