import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { scratch, tinyFolder } from '../model/tiny.ts';

const MAIN = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));
const POST = readFileSync(new URL('../../examples/post.md', import.meta.url), 'utf8');
const cwd = scratch();
// A Python environment, which is no settings file.
mkdirSync(join(cwd, '.env'));
// When it is cooler, a model with random weights only stutters.
const TINY = ['--model', tinyFolder('flan-t5'), '--samples', '10', '--temperature', '1'];

function run(args: string[], input: string | Buffer = POST, env = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [MAIN, ...args], {
    input,
    cwd,
    env: { ...process.env, ...env },
    encoding: 'utf8',
  });
  return { status, stdout, stderr };
}
const jsonLines = (rows: object[]) => rows.map((row) => JSON.stringify(row)).join('\n');

describe('suggest', () => {
  test('ranks three titles about the post with the shipped model, the same each time', () => {
    const { stdout, status } = run(['suggest']);
    expect(status).toBe(0);
    expect(stdout).toMatch(/^1\. .*(pandas|csv|group|column).*\n2\. .+\n3\. .+\n$/i);
    expect(run(['suggest']).stdout).toBe(stdout);
  });

  test('reads UTF-16 with CRLF as it reads the clean file, and draws other samples for another seed', () => {
    const args = ['suggest', ...TINY, '--json', '--explain'];
    const clean = JSON.parse(run(args).stdout);
    expect(clean.inputIds.at(-1)).toBe(1);
    expect(
      JSON.parse(run(args, Buffer.from(`\uFEFF${POST.replaceAll('\n', '\r\n')}`, 'utf16le')).stdout),
    ).toEqual(clean);
    expect(JSON.parse(run([...args, '--seed', '1']).stdout).titles).not.toEqual(clean.titles);
    expect(JSON.parse(run([...args, '--code-only']).stdout).input).toMatch(/^question: code: import pandas/);
  });

  test('--batch answers every row in order, a declined one too', () => {
    writeFileSync(
      join(cwd, 'rows.gz'),
      gzipSync(jsonLines([{ body: POST }, { body: null }, { prose: 'Why?', code: 'sort(list);' }])),
    );
    const lines = run(['suggest', ...TINY, '--k', '1', '--batch', 'rows.gz'])
      .stdout.trim()
      .split('\n');
    const ms = expect.any(Number);
    expect(lines.map((line) => JSON.parse(line))).toEqual([
      { titles: JSON.parse(run(['suggest', ...TINY, '--k', '1', '--json']).stdout).titles, ms },
      { titles: [], ms, declined: 'The post has no text or code to make a title from.' },
      { titles: [{ text: expect.any(String) }], ms },
    ]);
  });

  test('takes settings from .env, below the environment and the flags', () => {
    const folder = scratch();
    writeFileSync(
      join(folder, '.env'),
      `\uFEFFTITLESMITH_SAMPLES="7"\r\nTITLESMITH_DEVICE=\r\nTITLESMITH_MODEL=fast\r\n`,
    );
    const samples = (args: string[], env = {}) =>
      spawnSync(process.execPath, [MAIN, 'suggest', '--explain', ...args], {
        input: POST,
        cwd: folder,
        env: { ...process.env, ...env },
      })
        .stdout.toString()
        .match(/of (\d+) samples/)[1];
    expect([samples([]), samples([], { TITLESMITH_SAMPLES: '8' }), samples(['--samples', '9'])]).toEqual([
      '7',
      '8',
      '9',
    ]);
  });
});

test.each([
  [
    'an empty post',
    ['suggest'],
    '<!-- nothing -->\n',
    /^The post has no text or code to make a title from\.\n$/,
  ],
  [
    'an unknown script',
    ['suggest', ...TINY],
    '程序在启动的时候崩溃了?',
    /^The post is in a script that the model cannot read\.\n$/m,
  ],
  [
    'too little',
    ['suggest', ...TINY],
    'It does not work',
    /^The post has too little to make a title from; .*\.\n$/m,
  ],
  ['a binary file', ['suggest'], gzipSync(POST), /^The input is binary, .*\.\n$/],
  [
    'a missing file',
    ['suggest', 'nothing.md'],
    '',
    /^Cannot read nothing\.md: no such file or directory\.\n$/,
  ],
  [
    '--code-only without code',
    ['suggest', '--code-only'],
    'Why?',
    /^The post has no code to make a title from\.\n$/,
  ],
  [
    'an unreachable model',
    ['suggest', '--model', 'no/such'],
    POST,
    /^Could not download config\.json of the model no\/such \(.+\)\.\n$/,
  ],
  [
    'a missing device',
    ['suggest', '--device', process.platform === 'win32' ? 'coreml' : 'dml'],
    POST,
    /^The device \w+ is not available: it needs .*\.\n$/,
  ],
  ['a bad number', ['suggest', '--samples', '0'], POST, /^error: .*--samples.* from 1 to 2000\.\n$/],
  ['a file for a folder', ['model', 'export', MAIN], '', /^.* is a file; choose a folder\.\n$/],
  [
    'a folder in use',
    ['model', 'export', tinyFolder('t5')],
    '',
    /^.* is not empty; choose another folder\.\n$/,
  ],
])('%s gets one sentence and a non-zero exit', (_, args, input, message) => {
  // The discard port, where nothing listens.
  const { status, stdout, stderr } = run(args, input, { HF_ENDPOINT: 'http://127.0.0.1:9' });
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
  expect(stderr).toMatch(message);
});

test('eval titles scores every nth post, by language and together', () => {
  const row = (language: string, guess: string) => ({ title: 'Sort a list', body: 'text', language, guess });
  const rows = [
    row('go', 'sort a LIST'),
    row('c', 'skipped'),
    { ...row('c', 'no post'), body: ' ' },
    row('c', 'other words'),
  ];
  const { stdout } = run(
    ['eval', 'titles', '-', '--field', 'guess', '--every', '2', '--json'],
    jsonLines(rows),
  );
  const atOne = JSON.parse(stdout).filter(({ k }) => k === 1);
  expect(atOne.map(({ language, posts, scores }) => [language, posts, scores['ROUGE-L']])).toEqual([
    ['c', 1, { mean: 0, error: 0 }],
    ['go', 1, { mean: 100, error: 0 }],
    ['all', 2, { mean: 50, error: 50 }],
  ]);
  expect(run(['eval', 'titles', '-', ...TINY], jsonLines(rows)).stdout).toMatch(
    /^\| all +\| 3 +\| 5 (\| [\d.]+ ± [\d.]+ +){4}\|$/m,
  );
});

test("eval titles compares the paper's methods, and what it saves scores the same", () => {
  const rows = [{ title: 'Sort a list', code: 'items.sort(key)', language: 'python' }];
  writeFileSync(
    join(cwd, 'corpus.jsonl'),
    jsonLines([{ title: 'Read a file', code: 'open(path)' }, ...rows]),
  );
  const methods = 'bm25,beam,random,mmns,coverage';
  const flags = ['--methods', methods, '--corpus', 'corpus.jsonl', '--save', 'saved.jsonl'];
  const { stdout } = run(['eval', 'titles', '-', ...TINY, ...flags], jsonLines(rows));
  expect(stdout).toMatch(/^\| bm25 +\| 1 \| 100\.0 +\| 100\.0 ± 0\.0 \|$/m);
  expect(JSON.parse(readFileSync(join(cwd, 'saved.jsonl'), 'utf8'))).toMatchObject({
    beam: { length: 5 },
    random: { length: 5 },
  });
  expect(run(['eval', 'titles', 'saved.jsonl', '--field', methods]).stdout).toBe(stdout);
});

test('every command has help with an example, for which no runtime is loaded', () => {
  const spy = join(scratch(), 'spy.cjs');
  writeFileSync(spy, "process.dlopen = () => { throw new Error('a native library was loaded'); };");
  function check(...command: string[]): number {
    const help = execFileSync(process.execPath, ['--require', spy, MAIN, ...command, '--help'], {
      encoding: 'utf8',
    });
    const below = (help.split('Commands:')[1] ?? '').match(/(?<=^ {2})(?!help)\w+/gm);
    if (below) return below.reduce((sum, name) => sum + check(...command, name), 0);
    expect(help).toContain(`Example:\n  titlesmith ${command.join(' ')}`);
    return 1;
  }
  expect(check()).toBeGreaterThan(20);
});
