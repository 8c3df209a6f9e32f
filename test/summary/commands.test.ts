/** The shipped summary models, as a user runs them. */
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Titlesmith } from '../fakes/titlesmith.ts';
import { scratch } from '../model/tiny.ts';

const ZORBLAX = 'public Zorblax getZorblax() { return zorblax; }';

function setUp(files: Record<string, string> = {}, settings = {}) {
  const folder = scratch();
  copyFileSync('examples/Inventory.java', join(folder, 'Inventory.java'));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return new Titlesmith(folder, settings);
}

test.each(['t5', 'topnn'])('%s says what each method of a class does', async (model) => {
  const { stdout } = await setUp().run('summarize', 'Inventory.java', '--model', model);
  expect(stdout.trimEnd().split('\n')).toEqual([
    expect.stringMatching(/^Inventory\.load \(line 12\): [A-Z].*[Ii]nventory.* file\.$/),
    expect.stringMatching(/^Inventory\.isAvailable \(line 21\): [A-Z].*available.*\.$/),
    expect.stringMatching(/^Inventory\.removeSoldOut \(line 25\): Removes? .*\.$/),
  ]);
});

test('ToPNN copies a name that its vocabulary lacks, and a bad row does not stop a batch', async () => {
  const { default: vocabulary } = await import('../../models/topnn/topnn.json');
  expect([...vocabulary.summaryWords, ...vocabulary.codeWords]).not.toContain('zorblax');
  const rows = [{ code: 'def f(): pass' }, { code: ZORBLAX, class: null }].map((row) => JSON.stringify(row));
  const titlesmith = setUp({ 'rows.jsonl': `\uFEFF${rows.join('\r\n\r\n')}` });
  const { stdout } = await titlesmith.run(...'summarize --batch rows.jsonl --model topnn'.split(' '));
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { summary: '', declined: expect.stringContaining('Java only') },
    { summary: expect.stringMatching(/ the Zorblax\b/) },
  ]);
});

test('another language, and a title model, are refused', async () => {
  const titlesmith = setUp({ 'add.c': 'int add(int a, int b) { return a + b; }' });
  await expect(titlesmith.run('summarize', 'add.c')).rejects.toMatchObject({
    code: 1,
    stderr: 'I summarise Java only, and this is another language.\n',
  });
  await expect(titlesmith.run('summarize', 'Inventory.java', '--model', 'best')).rejects.toThrow(
    /best is no summary model/,
  );
});

test('eval scores the model beside the split name', async () => {
  const titlesmith = setUp({ 'rows.jsonl': JSON.stringify({ code: ZORBLAX, summary: 'Get zorblax.' }) });
  const { stdout } = await titlesmith.run(...'eval summaries rows.jsonl --model topnn'.split(' '));
  expect(stdout).toMatch(/ROUGE-L.*BLEU.*METEOR.*CIDEr.*\| coverage +\| [1-9].*\| split-name +\| 100\.0/s);
});

test('serve summarises in its worker, a few methods at a time', async () => {
  const titlesmith = setUp({}, { TITLESMITH_MODEL: 'fast', TITLESMITH_SUMMARY_MODEL: 'topnn' });
  onTestFinished(async () => void (await titlesmith.stop()));
  await titlesmith.serve('The API listens');
  async function post(code: string) {
    const response = await fetch(`${titlesmith.apiUrl}/v1/summaries`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ code }),
    });
    return [response.status, await response.json()];
  }
  const parts = ['width', 'height', 'name', 'weight', 'color', 'port', 'host'];
  expect(await post(parts.map((part) => `int ${part}() { return ${part}; }`).join('\n'))).toEqual([
    200,
    {
      summaries: parts.map((name, i) => ({ name, line: i + 1, summary: expect.stringContaining(name) })),
      omitted: 0,
    },
  ]);
  expect(await post('int size( {')).toEqual([400, { error: expect.stringContaining('does not parse') }]);
});
