import { expect, test } from 'vitest';
import { weaknessOf } from '../../src/bot/weak-title.ts';

const DETAILS = Array.from({ length: 40 }, (_, i) => `step${i}`).join(' ');
const BODY = {
  prose: `The parser is crashing on empty files. 解析器在空文件上崩溃 ${DETAILS}`,
  code: ['parseConfig(path)'],
};

test.each([
  ['Bug', 'the title is very short'],
  ['[BUG] help!!!', 'the title is very short'],
  ["It doesn't work, please help", 'the title is generic'],
  ['Hello from sunny Lisbon', 'the title shares no word with the body'],
  ['Parser crashes on an empty file', undefined],
  ['Exception from parseConfig since Tuesday', undefined],
  ['读取空文件时程序崩溃', undefined],
])('%s: %s', (title, weakness) => {
  expect(weaknessOf(title, BODY)).toBe(weakness);
});

test('a short body does not count against a title', () => {
  expect(weaknessOf('Add a dark theme', { prose: 'Too bright at night.', code: [] })).toBeUndefined();
});
