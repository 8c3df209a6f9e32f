import { expect, test } from 'vitest';
import { readMarkdown } from '../../src/post/markdown.ts';
import { citations } from '../../src/similar/citations.ts';

test.each([
  ['Like #12, GH-13 and Acme/Parts#4.', ['#12', '#13', 'github.com/acme/parts/4']],
  ['See [this](https://github.com/Acme/Parts/issues/4#issuecomment-9).', ['github.com/acme/parts/4']],
  [
    'From https://stackoverflow.com/questions/7/a-slug, and https://example.com/faq.',
    ['stackoverflow.com/7', 'https://example.com/faq'],
  ],
  [
    '#1-#2 |https://a.io/b/c/issues/3|_https://superuser.com/q/4_,https://superuser.com/q/5。',
    ['a.io/b/c/3', 'superuser.com/4', 'superuser.com/5', '#1', '#2'],
  ],
  ['<!-- Read https://github.com/acme/parts/issues/4 first -->Hello', []],
  ['It is the colour #12ab34 in C#7.\n\n```\n#3 0x7f in main\n```', []],
])('%j cites %j', (body, names) => {
  const cited = [...citations(body, readMarkdown(body).prose)];
  expect(cited).toEqual(expect.arrayContaining(names));
  expect(cited.filter((name) => !names.includes(name) && !name.startsWith('http'))).toEqual([]);
});
