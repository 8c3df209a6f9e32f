import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { FakeGitHub } from '../fakes/github/github.ts';
import { TOKEN } from '../fakes/github/world.ts';
import { Titlesmith } from '../fakes/titlesmith.ts';
import { scratch } from '../model/tiny.ts';

const CRASH = 'The parser crashes when the configuration file is empty.';
const ISSUES = [
  { number: 1, title: 'Parser crashes on an empty configuration file', body: CRASH },
  { number: 2, title: 'Add a dark theme to the calendar view', body: null },
  { number: 3, title: 'Help', body: `${CRASH} What can I do?` },
];

test('replay judges each title, searches only earlier issues of the same repository, and stores nothing', async () => {
  const folder = scratch();
  const rows = [...ISSUES.map((issue) => ({ repo: 'a/b', ...issue })), { repo: 'c/d', ...ISSUES[0] }];
  writeFileSync(join(folder, 'rows.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'));
  const { stdout } = await new Titlesmith(folder).run('replay', 'rows.jsonl', '--json');
  const link = (number: number, shown: boolean) => ({ number, score: expect.any(Number), shown });
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual([
    { repo: 'a/b', number: 1, weakTitle: false, similar: [] },
    { repo: 'a/b', number: 2, weakTitle: false, similar: [link(1, false)] },
    { repo: 'a/b', number: 3, weakTitle: true, similar: [link(1, true), link(2, false)] },
    { repo: 'c/d', number: 1, weakTitle: false, similar: [] },
  ]);
  expect(readdirSync(folder)).toEqual(['rows.jsonl']);
});

test('eval similar gives recall beside the baselines, and leaves out a duplicate that names its target', async () => {
  const folder = scratch();
  const rows = [
    ...ISSUES.with(2, { ...ISSUES[2], duplicateOf: 1 }),
    { number: 4, title: 'See 2', duplicateOf: 2 },
  ];
  writeFileSync(
    join(folder, 'rows.jsonl'),
    rows.map((row) => JSON.stringify({ repo: 'a/b', ...row })).join('\n'),
  );
  const { stdout } = await new Titlesmith(folder).run('eval', 'similar', 'rows.jsonl');
  expect(stdout).toBe(`| 1 duplicates | Recall@1 | Recall@3 | Recall@5 | Recall@10 |
| ------------ | -------- | -------- | -------- | --------- |
| Titlesmith   | 1.000    | 1.000    | 1.000    | 1.000     |
| Title words  | 0.000    | 0.000    | 0.000    | 0.000     |
| BM25         | 1.000    | 1.000    | 1.000    | 1.000     |
| Embedding    | 1.000    | 1.000    | 1.000    | 1.000     |

Issues that get a link: 1 of 4 (25.0%).
Duplicates whose target is among their links: 1 of 1 (100.0%).
`);
});

test('replay reads a repository without its pull requests, and reports what would draw a reply', async () => {
  const github = await new FakeGitHub().start();
  onTestFinished(() => github.close());
  for (const issue of [...ISSUES, { ...ISSUES[2], number: 4, pull_request: {} }]) github.add(issue);
  const titlesmith = new Titlesmith(scratch(), { GITHUB_API_URL: github.apiUrl, GITHUB_TOKEN: TOKEN });
  const { stdout } = await titlesmith.run('replay', 'Acme/Widgets', '--titles', '--model', 'fast');
  expect(stdout.replace(/(?: {2}\d\. .+\n)+/, 'TITLES\n')).toBe(`Acme/Widgets#3 Help
  Weak: the title is generic
TITLES
  Related: #1 Parser crashes on an empty configuration file

1 of 3 issues have a weak title or a related issue.
`);
  await expect(titlesmith.run('replay', 'Acme/Other')).rejects.toThrow(
    'there is no such file or repository.',
  );
});

test('replay and import take `gh issue list --json` as PowerShell saves it, newest first', async () => {
  const folder = scratch();
  const listed = ISSUES.toReversed().map((issue) => ({
    ...issue,
    id: 'I_kwDO',
    state: 'OPEN',
    createdAt: '2026-01-02T03:04:05Z',
  }));
  writeFileSync(join(folder, 'issues.json'), Buffer.from(`\uFEFF${JSON.stringify(listed)}\r\n`, 'utf16le'));
  writeFileSync(join(folder, 'post.md'), CRASH);
  const titlesmith = new Titlesmith(folder, { TITLESMITH_MODEL: 'fast' });
  expect((await titlesmith.run('replay', 'issues.json')).stdout).toMatch(
    /^#3 Help\n.*Related: #1 Parser.*1 of 3 issues/s,
  );
  expect((await titlesmith.run('import', 'issues.json', '--collection', 'a/b')).stdout).toContain('3 added');
  expect((await titlesmith.run('suggest', 'post.md', '--collection', 'a/b')).stdout).toContain(
    'https://github.com/a/b/issues/1',
  );
});
