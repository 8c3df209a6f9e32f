import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { seededRandom } from '../decoding/random.ts';
import { ADAPTER_JSON, ADAPTER_WEIGHTS, type AdapterJson, findModel } from '../model/source.ts';
import { Tokenizer } from '../model/tokenizer.ts';
import { missingPieces, withPieces } from '../model/vocabulary.ts';
import { prepareExamples } from '../training/prepare.ts';
import { lockedPython, run } from '../training/python.ts';
import { cacheFolder, MODELS_FOLDER, requireEmptyFolder } from './folders.ts';
import { progressCache } from './progress.ts';

export interface TrainOptions {
  base: string;
  out: string;
  rows: number;
  rank: number;
  learningRate: number;
  inputTokens: number;
  codeOnlyShare: number;
  seed: number;
}

export async function train(files: string[], options: TrainOptions): Promise<void> {
  const { base, out, rows, rank, learningRate, inputTokens, codeOnlyShare, seed } = options;
  requireEmptyFolder(out);
  const source = await findModel(base, progressCache());
  if (source.adapter)
    throw new Error(`${base} is an adapter; give --base the folder that "model export" writes.`);
  const { tokenizerJson } = source;
  const pieces = missingPieces(tokenizerJson);
  const tokenizer = new Tokenizer(withPieces(tokenizerJson, pieces), source.config.endToken);

  console.error('Preparing rows');
  const random = seededRandom(seed);
  const examples = await prepareExamples(files, rows, { tokenizer, inputTokens, codeOnlyShare, random });
  const job = JSON.stringify({
    base: resolve(source.baseFolder),
    rank,
    learningRate,
    seed,
    pieces,
    examples,
  });
  // The same command makes the same job, and so finds its checkpoint.
  const work = join(cacheFolder(), 'training', createHash('sha256').update(job).digest('hex').slice(0, 16));
  await mkdir(work, { recursive: true });
  await writeFile(join(work, 'job.json'), job);

  const scripts = join(MODELS_FOLDER, 'training');
  const python = await lockedPython(join(cacheFolder(), 'python'), join(scripts, 'requirements.txt'));
  await mkdir(out, { recursive: true });
  await run(python, [join(scripts, 'fit.py'), work, join(out, ADAPTER_WEIGHTS)]);

  const adapter: AdapterJson = { base: existsSync(base) ? resolve(base) : base, inputTokens, pieces };
  await writeFile(join(out, ADAPTER_JSON), `${JSON.stringify(adapter)}\n`);
  await rm(work, { recursive: true });
  console.log(`Trained on ${examples.length} posts. Use it with --model ${out}`);
}
