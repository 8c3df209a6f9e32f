import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { exportModel } from '../../src/model/export.ts';
import { findModel } from '../../src/model/source.ts';
import {
  cache,
  expected,
  feed,
  largestGap,
  open,
  probabilitiesAfter,
  SHAPES,
  scratch,
  tinyFolder,
} from './tiny.ts';

describe.each(SHAPES)('a tiny %s', (shape) => {
  const { post, title, base, adapter } = expected(shape);
  const folder = tinyFolder(shape);

  async function logits(model: string, variant = {}) {
    return (await feed((await open(model, variant)).engine, [post], title))[0];
  }

  test("gives PyTorch's logits", async () => {
    expect(largestGap(await logits(folder), base)).toBeLessThan(1e-3);
  });

  test("gives PyTorch's logits with an adapter merged in, and again once exported", async () => {
    expect(largestGap(base, adapter)).toBeGreaterThan(0.1);
    expect(largestGap(await logits(join(folder, 'adapter')), adapter)).toBeLessThan(1e-3);
    const exported = scratch();
    await exportModel(await findModel(join(folder, 'adapter'), cache), exported);
    expect(largestGap(await logits(exported), adapter)).toBeLessThan(1e-3);
    expect((await findModel(exported, cache)).inputTokens).toBe(64);
  });

  test.each(['host', 'device'])(
    'gives a post the same logits in a batch, with the cache on the %s',
    async (place) => {
      const { engine } = await open(folder, { batched: true, cache: place });
      const short = post.slice(0, 11);
      const [alone] = await feed(engine, [short], title);
      const [padded, long] = await feed(engine, [short, post], title);
      expect(largestGap(padded, alone)).toBeLessThan(1e-4);
      expect(largestGap(long, base)).toBeLessThan(1e-3);
    },
  );

  test('keeps its distribution in 8 bits', async () => {
    const exact = (await probabilitiesAfter(await open(folder), post, title)).flat();
    const rounded = (await probabilitiesAfter(await open(folder, { precision: 'int8' }), post, title)).flat();
    const divergence = exact.reduce((sum, p, i) => sum + p * Math.log(p / rounded[i]), 0) / title.length;
    expect(divergence).toBeGreaterThan(0);
    expect(divergence).toBeLessThan(0.005);
  });
});

test('a row sees its own ancestors, however the tree branches and however far the cache grows', async () => {
  const { post, title, base } = expected('flan-t5');
  const { engine } = await open(tinyFolder('flan-t5'));
  const logits = await engine.decode([post], async (stepper) => {
    const seen = [];
    let ours = 0;
    for (const [i, token] of title.entries()) {
      // 300 rows a step outgrow the first cache. The true one hides in a different place each time.
      const rows = Array.from({ length: i === 0 ? 1 : 300 }, (_, row) => ({
        token: row % 50,
        parent: i < 2 ? 0 : row,
      }));
      const place = (i * 37) % rows.length;
      rows[place] = { token, parent: ours };
      ours = place;
      seen.push(...(await stepper.logits([rows]))[0][place]);
    }
    return seen;
  });
  expect(largestGap(logits, base)).toBeLessThan(1e-3);
});
