import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { FakeGitHub, TOKEN } from '../fakes/github.ts';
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

test('replay reads a repository without its pull requests, and reports what would draw a reply', async () => {
  const github = await new FakeGitHub().start();
  onTestFinished(() => github.close());
  github.issues.push(...ISSUES, { ...ISSUES[2], number: 4, pull_request: {} });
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
