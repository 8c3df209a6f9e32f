import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rowContent } from '../../src/post/post-row.ts';
import { readStackDump } from '../../src/post/stack-dump.ts';
import { scratch } from '../model/tiny.ts';

const DUMP = `<?xml version="1.0" encoding="utf-8"?>
<posts>
  <row Id="1" PostTypeId="1" AcceptedAnswerId="2" Score="4" Title="Is a &lt; b?" Tags="&lt;c&gt;&lt;math&gt;"
    Body="&lt;p&gt;Café&lt;/p&gt;&#xA;&lt;pre&gt;&lt;code&gt;if (a &amp;lt; b)&#xA;  f();&lt;/code&gt;&lt;/pre&gt;" />
  <row Id="2" PostTypeId="2" Score="9" Body="An answer &#x1B;[0m" />
  <row Id="3" PostTypeId="1" Score="-1" ClosedDate="2020-01-01T00:00:00.000" Title="Other" Tags="|go|" Body="x" />
</posts>`;

async function read(text: string) {
  const path = join(scratch(), 'Posts.xml');
  writeFileSync(path, text);
  const rows = [];
  for await (const row of readStackDump(path)) rows.push(row);
  return rows;
}

test('a dump gives its questions, with a BOM and CRLF too', async () => {
  const rows = await read(DUMP);
  expect(rows).toMatchObject([
    { title: 'Is a < b?', score: 4, tags: ['c', 'math'], accepted: true, closed: false },
    { title: 'Other', score: -1, tags: ['go'], accepted: false, closed: true },
  ]);
  expect(rowContent(rows[0])).toEqual({ prose: 'Café', code: ['if (a < b)\n  f();'] });
  expect(await read(`\uFEFF${DUMP.replaceAll('\n', '\r\n')}`)).toEqual(rows);
});

test('a dump that was cut short is refused', async () => {
  await expect(read(DUMP.slice(0, -30))).rejects.toThrow(
    /Posts\.xml is not whole XML in UTF-8 or UTF-16 \(line 6: .*\)\.$/,
  );
});
