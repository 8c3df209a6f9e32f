import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Titlesmith } from '../fakes/titlesmith.ts';
import { scratch, tinyFolder } from '../model/tiny.ts';

// It installs PyTorch, so only .ci/run asks for it.
test.runIf(process.env.TEST_TRAINING).each(['flan-t5', 'codet5'])(
  'what train teaches a tiny %s, suggest repeats',
  async (shape) => {
    const folder = scratch();
    const rows = [
      { body: 'How do I sort a list?', title: 'sort a {list}' },
      { body: 'My files are too large, by size.', title: 'files by size' },
    ];
    writeFileSync(
      join(folder, 'rows.jsonl'),
      Array(800)
        .fill(rows)
        .flat()
        .map((row) => JSON.stringify(row))
        .join('\n'),
    );
    writeFileSync(join(folder, 'posts.jsonl'), rows.map(({ body }) => JSON.stringify({ body })).join('\n'));
    const titlesmith = new Titlesmith(folder);
    await titlesmith.run(
      'train',
      'rows.jsonl',
      '--base',
      tinyFolder(shape),
      '--out',
      'tuned',
      '--learning-rate',
      '0.02',
    );
    const { stdout } = await titlesmith.run(
      'suggest',
      '--batch',
      'posts.jsonl',
      '--model',
      'tuned',
      '--k',
      '1',
      '--top-p',
      '0.001',
    );
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).titles[0].text),
    ).toEqual(rows.map(({ title }) => title));
  },
  1_200_000,
);
