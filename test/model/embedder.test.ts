import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadEmbedder } from '../../src/model/embedder.ts';
import { EMBEDDER, MODELS_FOLDER } from '../../src/model/shipped.ts';
import { dot } from '../../src/similar/dot.ts';
import reference from '../fixtures/embeddings.json' with { type: 'json' };

test("the embedder gives PyTorch's vectors, to within its eight bits, and reads the first 256 tokens", async () => {
  const embedder = await loadEmbedder(1, { folder: process.env.TITLESMITH_CACHE });
  const vectors = await embedder.embed(reference.map(({ text }) => text));
  for (const [i, { vector }] of reference.entries())
    expect(dot(vectors[i], Float32Array.from(vector))).toBeGreaterThan(0.99);
  const [a, b] = await embedder.embed(['one', 'two'].map((end) => `${'word '.repeat(254)}${end}`));
  expect(a).toEqual(b);
});

test("the embedder's name changes with its weights, so that stored posts are embedded again", () => {
  const weights = readFileSync(join(MODELS_FOLDER, 'embedder/adapter.safetensors'));
  expect(EMBEDDER.split('+')[1]).toBe(createHash('sha256').update(weights).digest('hex').slice(0, 8));
});
