import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { postRow } from '../../src/post/post-row.ts';
import { readRows } from '../../src/post/rows.ts';
import { scratch } from '../model/tiny.ts';

async function read(name: string, bytes?: string | Buffer) {
  const path = join(scratch(), name);
  if (bytes !== undefined) writeFileSync(path, bytes);
  const rows = [];
  for await (const row of readRows(path, postRow)) rows.push(row);
  return rows;
}

const ROWS = [{ body: 'a\u2028é' }, { prose: 'b', code: '' }];
const text = ROWS.map((row) => JSON.stringify(row)).join('\n');

test('rows are the same gzipped, or with a BOM, CRLF and blank lines', async () => {
  expect(await read('a.jsonl', text)).toEqual(ROWS);
  expect(await read('A.JSONL.GZ', gzipSync(text))).toEqual(ROWS);
  expect(await read('a.jsonl', `\uFEFF${text.replace('\n', '\r\n\r\n')}\r\n  \r\n`)).toEqual(ROWS);
});

test('and in UTF-16, or as an array', async () => {
  expect(await read('a.jsonl', Buffer.from(`\uFEFF${text}\r\n`, 'utf16le'))).toEqual(ROWS);
  expect(
    await read('a.json', Buffer.from(`\uFEFF\n${JSON.stringify(ROWS, null, 2)}`, 'utf16le').swap16()),
  ).toEqual(ROWS);
  const long = Array(9).fill({ body: '😀é'.repeat(9001) });
  expect(await read('a.jsonl', long.map((row) => JSON.stringify(row)).join('\n'))).toEqual(long);
});

test.each([
  ['a.json', '[{"body":""},{"body":7}]', /a\.json, item 2: "body"/],
  ['a.json', '[{"body":""},', /a\.json is not JSON/],
  ['a.jsonl', `\n${'x'.repeat(2 ** 24 + 1)}`, /line 2 is longer than 16 MB/],
  ['a.jsonl', `${text}\n\n{"body":`, /a\.jsonl, line 4 is not JSON/],
  ['a.jsonl', '{"body":7}', /line 1: "body": .*expected string/],
  ['a.jsonl', '{"text":"a"}', /line 1: a row needs "body", or "prose" and "code"\.$/],
  ['a.gz', gzipSync(text).subarray(0, 20), /^Cannot read .*a\.gz: it is no whole gzip file/],
  ['a.gz', undefined, /^Cannot read .*a\.gz: no such file or directory\.$/],
  ['.', undefined, /^Cannot read .*: it is a folder\.$/],
])('a fault in %s names its cause (%#)', async (name, bytes, message) => {
  await expect(read(name, bytes)).rejects.toThrow(message);
});
