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
  ['It is the colour #12ab34 in C#7.\n\n```\n#3 0x7f in main\n```', []],
])('%j cites %j', (body, names) => {
  expect([...citations(body, readMarkdown(body).prose)]).toEqual(names);
});
