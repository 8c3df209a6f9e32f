import { expect, test } from 'vitest';
import { coverage } from '../../src/decoding/coverage.ts';
import { chooseTitles } from '../../src/titles/choose.ts';
import { isFlawed } from '../../src/titles/tidy.ts';

const sample = (text: string, count = 1, ended = true) => ({ text, count, ended });

test('spellings of one title are merged under the commonest', () => {
  const samples = [sample('sort a list', 2), sample(' Sort a\nlist?', 3), sample('Read a file'), sample('')];
  expect(chooseTitles(samples, coverage, 3)).toEqual([
    { text: 'Sort a list?', count: 5 },
    { text: 'Read a file', count: 1 },
  ]);
});

test('flawed and cut-off samples are offered only when there is nothing else', () => {
  const bad = [sample('Sort sort a list', 9), sample('Sort a list of', 8, false)];
  expect(chooseTitles([...bad, sample('Order a list')], coverage, 3)).toEqual([
    { text: 'Order a list', count: 1 },
  ]);
  expect(chooseTitles(bad, coverage, 3)).toHaveLength(2);
});

test.each([
  'Import error error',
  'vue-router with vue-router',
  'Call print( in a loop',
  'Missing "name key',
  'a[0) fails',
  "Cannot find 'name",
  'Read a file in Go or a file',
  'x'.repeat(101),
])('%j is flawed', (title) => expect(isFlawed(title)).toBe(true));

test.each([
  "Why can't I call 'print' in a[0]?",
  'How to add a row to a table',
  'Upgrade from 1.1 to 1.2 fails',
  'C++ map::find()',
  'A many-to-many join',
  'Migrate from Vue 2 to Vue 3',
  'Put them side by side',
  'std::vector of std::string',
  "Get users' names with Python 3's print",
])('%j is sound', (title) => expect(isFlawed(title)).toBe(false));
