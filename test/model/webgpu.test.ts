import { expect, test } from 'vitest';
import { seededRandom } from '../../src/decoding/random.ts';
import { DEVICES } from '../../src/model/devices.ts';
import { sample } from '../../src/titles/sample.ts';
import { expected, feed, largestGap, open, SHAPES, tinyFolder } from './tiny.ts';

// .ci/run points VK_ICD_FILENAMES at SwiftShader. With a real GPU, set TEST_WEBGPU.
const onWebGpu = test.runIf(process.env.VK_ICD_FILENAMES || process.env.TEST_WEBGPU);

onWebGpu.each(SHAPES)("WebGPU gives the CPU's logits for a batch on a tiny %s", async (shape) => {
  const { post, title } = expected(shape);
  const posts = [post.slice(0, 11), post];
  const { engine: cpu } = await open(tinyFolder(shape));
  const { engine: gpu } = await open(tinyFolder(shape), DEVICES.webgpu.variant, 'webgpu');
  const logits = await feed(gpu, posts, title);
  for (const [i, ids] of posts.entries()) {
    expect(largestGap(logits[i], (await feed(cpu, [ids], title))[0])).toBeLessThan(1e-3);
  }
  await gpu.close();
});

onWebGpu("WebGPU draws the CPU's samples, run after run", async () => {
  const { post } = expected('flan-t5');
  const draw = (model) =>
    sample(model, [post], [seededRandom(1)], { samples: 8, topP: 0.8, temperature: 0.8 }, 4);
  const gpu = await open(tinyFolder('flan-t5'), DEVICES.webgpu.variant, 'webgpu');
  const onCpu = await draw(await open(tinyFolder('flan-t5')));
  expect(await draw(gpu)).toEqual(onCpu);
  expect(await draw(gpu)).toEqual(onCpu);
  await gpu.engine.close();
});
