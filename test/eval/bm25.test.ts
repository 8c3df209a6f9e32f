import { expect, test } from 'vitest';
import { Bm25 } from '../../src/eval/bm25.ts';

test('a rare word counts for more than a common one, a short text for more than a long one, and no match for nothing', () => {
  const index = new Bm25<string>();
  for (const text of ['print a', 'print b c d e f', 'zip g h', 'i j']) index.add(text, text);
  expect(index.search('PRINT(zip)', 9)).toEqual(['zip g h', 'print a', 'print b c d e f']);
  expect(index.search('print zip', 1)).toEqual(['zip g h']);
});
