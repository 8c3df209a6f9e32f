import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { seededRandom } from '../../src/decoding/random.ts';
import { findModel } from '../../src/model/source.ts';
import { Tokenizer } from '../../src/model/tokenizer.ts';
import { readMarkdown } from '../../src/post/markdown.ts';
import { modelInput } from '../../src/titles/model-input.ts';
import { cleanTitle, toExample } from '../../src/training/examples.ts';
import { prepareExamples } from '../../src/training/prepare.ts';
import { cache, scratch, tinyFolder } from '../model/tiny.ts';

const tokenizer = new Tokenizer((await findModel(tinyFolder('codet5'), cache)).tokenizerJson, 2);
const options = (codeOnlyShare = 0) => ({
  tokenizer,
  inputTokens: 64,
  codeOnlyShare,
  random: seededRandom(1),
});
const body = 'It hangs.\n\n```\nrun();\n```';

test('a row is prepared as the same post is at run time', () => {
  const row = { repo: 'a/b', title: 'run never ends', body };
  expect(toExample(row, options())).toEqual({
    input: modelInput(readMarkdown(body), 'issue', tokenizer, 64),
    labels: [...tokenizer.encode('run never ends'), 2],
  });
  expect(tokenizer.decode(toExample(row, options(1)).input)).toBe('issue: code: run();');
});

test.each([
  ['[Bug] cmd/go, net/http: `get` hangs', 'a/b', 'get hangs'],
  ['TypeError: x is null', 'a/b', 'TypeError: x is null'],
  ['Python: sort a list [duplicate]', undefined, 'Python: sort a list'],
])('the title %j is cleaned', (title, repo, cleaned) => {
  expect(cleanTitle({ title, repo })).toBe(cleaned);
});

test('files get equal shares until one runs out, and unusable rows are passed over', async () => {
  const write = (titles: string[]) => {
    const path = join(scratch(), 'rows.jsonl');
    writeFileSync(path, titles.map((title) => JSON.stringify({ title, body })).join('\n'));
    return path;
  };
  const files = [write(Array(9).fill('a a a')), write(['b b b', 'help', 'b b b'])];
  const examples = await prepareExamples(files, 6, options());
  expect(examples.map(({ labels }) => tokenizer.decode(labels)[0]).join('')).toBe('ababaa');
  await expect(prepareExamples([write(['help'])], 6, options())).rejects.toThrow('No row has both');
});
