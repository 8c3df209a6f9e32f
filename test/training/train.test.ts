import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { cacheFolder } from '../../src/cli/folders.ts';
import { MODELS_FOLDER } from '../../src/model/shipped.ts';
import { lockedPython } from '../../src/training/python.ts';
import { eventually } from '../fakes/eventually.ts';
import { FakeGitHub } from '../fakes/github/github.ts';
import { TOKEN } from '../fakes/github/world.ts';
import { Titlesmith } from '../fakes/titlesmith.ts';
import { scratch, tinyFolder } from '../model/tiny.ts';

const POSTS = [
  { code: 'sort(list)', title: 'How to sort a {list}' },
  { code: 'files.by(size)', title: 'find files by size' },
];
const ROWS = Array(800).fill(POSTS).flat();
const jsonLines = (rows: object[]) => rows.map((row) => JSON.stringify(row)).join('\n');
const QUICK = ['--out', 'tuned', '--learning-rate', '0.02'];

function setUp(settings = {}) {
  const folder = scratch();
  writeFileSync(join(folder, 'rows.jsonl'), jsonLines(ROWS));
  writeFileSync(join(folder, 'posts.jsonl'), jsonLines(POSTS));
  // Threads only slow a model this small.
  const titlesmith = new Titlesmith(folder, { OMP_NUM_THREADS: '1', TITLESMITH_THREADS: '1', ...settings });
  async function expectLearned(...flags: string[]) {
    const { stdout } = await titlesmith.run(
      ...'suggest --batch posts.jsonl --model tuned --top-p 0.001'.split(' '),
      ...flags,
    );
    const titles = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).titles[0]?.text);
    expect(titles).toEqual(POSTS.map(({ title }) => title));
    // The bot may run as another user, so weights get the permissions of any new file.
    const mode = (path: string) => statSync(join(folder, path)).mode;
    const weights = ['adapter', 'model', 'base/model']
      .map((name) => `tuned/${name}.safetensors`)
      .filter((path) => existsSync(join(folder, path)));
    expect(new Set(weights.map(mode))).toEqual(new Set([mode('rows.jsonl')]));
  }
  return { folder, titlesmith, expectLearned };
}

const python = () =>
  lockedPython(join(cacheFolder(), 'python'), join(MODELS_FOLDER, 'training/requirements.txt'));

/** The tiny CodeT5 in the files that the real one is published in. */
async function publishedLayout(): Promise<string> {
  const [from, to] = [tinyFolder('codet5'), join(scratch(), 'codet5')];
  mkdirSync(to);
  copyFileSync(join(from, 'config.json'), join(to, 'config.json'));
  const script = `import sys, torch, tokenizers, transformers
model = transformers.T5ForConditionalGeneration.from_pretrained(sys.argv[1])
torch.save(model.state_dict(), sys.argv[2] + "/pytorch_model.bin")
tokenizers.Tokenizer.from_file(sys.argv[1] + "/tokenizer.json").model.save(sys.argv[2])`;
  execFileSync(await python(), ['-c', script, from, to], { stdio: 'pipe' });
  return to;
}

// It installs PyTorch, so only .ci/run asks for it.
describe.runIf(process.env.TEST_TRAINING)('train', { timeout: 1_200_000 }, () => {
  test("learns a repository's issues, and ends by comparing the result", async () => {
    const github = await new FakeGitHub().start();
    onTestFinished(() => github.close());
    for (const { code, title } of ROWS) github.add({ title, body: `~~~\n${code}\n~~~` });
    const { folder, titlesmith, expectLearned } = setUp({
      GITHUB_API_URL: github.apiUrl,
      GITHUB_TOKEN: TOKEN,
    });
    const base = tinyFolder('flan-t5');
    const { stdout } = await titlesmith.run(
      'train',
      'Acme/Widgets',
      '--base',
      base,
      '--compare',
      base,
      ...QUICK,
    );
    expect(stdout).toMatch(/^Trained on 1500 posts.*\| tuned +\| 100\.0 .*tuned is the better model/s);
    expect(readFileSync(join(folder, 'tuned/README.md'), 'utf8')).toMatch(/flan-t5.*1,500 posts.*100\.0/s);
    await expectLearned('--kind', 'issue');
  });

  test("repeats the paper on a dump, from CodeT5's published files", async () => {
    const { folder, titlesmith, expectLearned } = setUp();
    const rows = ROWS.map(
      ({ code, title }) =>
        `<row PostTypeId="1" AcceptedAnswerId="1" Score="2" Title="${title}" Body="Why?&lt;pre&gt;${code}&lt;/pre&gt;"/>`,
    );
    writeFileSync(join(folder, 'Posts.xml'), `<posts>${rows.join('\n')}</posts>`);
    const paper = ['--base', await publishedLayout(), '--code-only', '--epochs', '3'];
    await titlesmith.run('train', 'Posts.xml', ...paper, '--no-compare', ...QUICK);
    expect(existsSync(join(folder, 'tuned/model.safetensors'))).toBe(true);
    await expectLearned();
  });

  test('resumes after a kill, and an adapter carries the base that was converted for it', async () => {
    const { titlesmith, expectLearned } = setUp();
    // CodeT5's output layer is tied and so stays random, which takes an adapter more steps to work around.
    const recipe = [...QUICK, '--batch', '4', '--learning-rate', '0.01'];
    const command = ['train', 'rows.jsonl', '--base', await publishedLayout(), '--no-compare', ...recipe];
    const first = titlesmith.start(...command);
    let log = '';
    first.stderr.on('data', (chunk) => {
      log += chunk;
    });
    await eventually(() => expect(log).toMatch(/step 1: loss/), 600_000);
    process.kill(-first.pid, 'SIGKILL');
    await once(first, 'close');
    expect((await titlesmith.run(...command)).stderr).toMatch(/Resuming at step 1\n/);
    await expectLearned();
  });

  test('goes on from a model with only the posts that it has not learned from', async () => {
    const { folder, titlesmith } = setUp();
    const rows = Array.from({ length: 150 }, (_, i) => ({ code: `sort(${i})`, title: `How to sort ${i}` }));
    writeFileSync(join(folder, 'rows.jsonl'), jsonLines(rows));
    const stage = (base: string, out: string, count: string) =>
      titlesmith.run(
        'train',
        'rows.jsonl',
        '--unseen',
        '--no-compare',
        '--base',
        base,
        '--out',
        out,
        '--rows',
        count,
      );
    expect((await stage(tinyFolder('flan-t5'), 'first', '40')).stderr).toContain(': 150 posts to choose');
    expect((await stage('first', 'second', '200')).stderr).toContain(': 110 posts to choose');
    // Only the eleven that the second run held back are left.
    await expect(stage('second', 'third', '200')).rejects.toThrow(/has not learned from.* found 11\./);
  });

  test('learns with the frozen weights in int8', async () => {
    // The C++ compiler would take minutes, and only fuses the same steps.
    const { titlesmith, expectLearned } = setUp({ TORCH_COMPILE_DISABLE: '1' });
    await titlesmith.run(
      'train',
      'rows.jsonl',
      '--base',
      tinyFolder('flan-t5'),
      '--compile',
      '--no-compare',
      ...QUICK,
    );
    await expectLearned();
  });

  test('two processes, as on two GPUs, fit what one fits', async () => {
    const program = await python();
    const example = (i: number) => ({ input: [5 + (i % 7), 9, 20 + i, 1], labels: [5 + (i % 7), 1] });
    const settings = {
      base: tinyFolder('t5'),
      start: null,
      minutes: null,
      epochs: 1,
      batch: 5,
      learningRate: 0.01,
    };
    const job = { ...settings, full: false, rank: 2, seed: 1, pieces: [], heldOut: [0, 1, 2].map(example) };
    const [one, two] = [[], ['-m', 'torch.distributed.run', '--standalone', '--nproc-per-node=2']].map(
      (launcher) => {
        const work = scratch();
        writeFileSync(
          join(work, 'job.jsonl'),
          jsonLines([job, ...Array.from({ length: 41 }, (_, i) => example(i))]),
        );
        const env = { ...process.env, CUDA_VISIBLE_DEVICES: '' };
        execFileSync(program, [...launcher, join(MODELS_FOLDER, 'training/fit.py'), work], {
          stdio: 'pipe',
          env,
        });
        return JSON.parse(readFileSync(join(work, 'result.json'), 'utf8')).loss;
      },
    );
    expect(two).toBeCloseTo(one, 3);
  });
});
