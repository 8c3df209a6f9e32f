import { pipeline } from '@huggingface/transformers';
import { expect, test } from 'vitest';
import { loadEmbedder } from '../../src/model/embedder.ts';
import { EMBEDDER } from '../../src/model/embedder-name.ts';
import { modelFolder } from '../../src/model/hub.ts';
import { largestGap } from './tiny.ts';

const cache = { folder: process.env.TITLESMITH_CACHE };

test('the embedder gives the vectors of @huggingface/transformers, and reads the first 256 tokens', async () => {
  const embedder = await loadEmbedder(1, cache);
  const folder = await modelFolder(EMBEDDER, ['config.json', 'tokenizer_config.json'], cache);
  const reference = await pipeline('feature-extraction', folder, { dtype: 'fp32' });
  const expected = async (text: string) => (await reference(text, { pooling: 'mean', normalize: true })).data;

  const texts = ['Why does Café.open() throw a TypeError?\n\tat 你好.js:3', ''];
  const [long, ...short] = await embedder.embed([`${'word '.repeat(254)}and more`, ...texts]);
  for (const [i, text] of texts.entries())
    expect(largestGap(short[i], await expected(text))).toBeLessThan(1e-5);
  expect(largestGap(long, await expected('word '.repeat(254)))).toBeLessThan(1e-5);
});
