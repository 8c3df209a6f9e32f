import { expect, test } from 'vitest';
import { TitleJudge } from '../../src/bot/title-judge.ts';
import { cacheFolder } from '../../src/cli/folders.ts';
import { loadEmbedder } from '../../src/model/embedder.ts';

const embedder = await loadEmbedder(1, { folder: cacheFolder() });
const judge = new TitleJudge((texts) => embedder.embed(texts));
const BODY = {
  prose: `When the configuration file is empty, the parser crashes at start-up instead of falling back to its defaults.
I created the file with touch, launched Widgets from a terminal on Linux, and saw the stack trace below.
Adding a single comment line makes the problem go away.`,
  code: ['TypeError: Cannot read properties of undefined\n    at parseConfig (config.js:12)'],
};
const [GENERIC, TEMPLATE, UNRELATED] = ['generic', 'an unfilled template', 'unrelated to the body'].map(
  (kind) => `the title is ${kind}`,
);

test.each([
  ['Bug', GENERIC],
  ['[BUG] help!!!', GENERIC],
  ['🐛 Widgets is broken', GENERIC],
  ['Nothing functions as it ought to', GENERIC],
  ['[Bug]: <short description>', TEMPLATE],
  ['Type a brief summary of your issue', TEMPLATE],
  ['Add a dark theme to the calendar view', UNRELATED],
  ['Parser crashes on an empty file', undefined],
  ['[Bug] TypeError in parseConfig', undefined],
  ['Parser crashes on an empty file (short name)', undefined],
  ['[parser.parseConfig] crashes', undefined],
  ['Blank settings abort the launch', undefined],
])('%s: %s', async (title, weakness) => {
  expect(await judge.weakness(title, BODY, 'acme/widgets')).toBe(weakness);
});

test.each(['', '[Feature Request]', '???', 'Would somebody kindly lend me a hand'])(
  '%j is weak',
  async (title) => {
    expect(await judge.weakness(title, BODY)).toBeDefined();
  },
);

test.each([
  ['Add a dark theme to the calendar view', 'Too bright at night.'],
  ['Add a dark theme to the calendar view', ''],
  ['读取空文件时解析器崩溃', '如果配置文件是空文件，解析器在读取时崩溃。'],
])('%j will do for %j', async (title, prose) => {
  expect(await judge.weakness(title, { prose, code: [] })).toBeUndefined();
});
