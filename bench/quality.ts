/** int8's titles beside fp32's over several seeds, each from a real worker; and the int8 worker's memory on the way. */
import { Command } from 'commander';
import { between } from '../src/cli/model-options.ts';
import { words } from '../src/decoding/words.ts';
import { type Answer, scoreTitles } from '../src/eval/title-scores.ts';
import type { Precision } from '../src/model/variant.ts';
import { mean, setUp } from './setup.ts';
import { answer, memory, startWorker } from './worker.ts';

const REPORT_EVERY = 100;

const { posts, settings } = await setUp<{ seeds: number }>(
  new Command().option('--seeds <n>', 'runs over the file', between(1, 10), 3),
);
const runs = Array.from({ length: settings.seeds }, (_, seed) =>
  posts.map((post) => ({ post, seed })),
).flat();
const answers: Record<Precision, Answer[]> = { int8: [], fp32: [] };
const waiting = { int8: runs.entries(), fp32: runs.entries() };

async function work(precision: Precision): Promise<void> {
  const worker = await startWorker({ ...settings, device: 'cpu', precision, threads: 1 });
  for (const [i, { post, seed }] of waiting[precision]) {
    answers[precision][i] = {
      titles: await answer(worker, post, seed),
      reference: post.title,
      language: `seed ${seed}`,
    };
    if ((i + 1) % REPORT_EVERY > 0) continue;
    const { now, peak } = memory(worker);
    const soFar = scoreTitles(answers[precision].filter(Boolean)).at(-3)!.scores['ROUGE-L']!.mean;
    console.log(
      `${precision}, post ${i + 1}: ${now} MB, peak ${peak} MB; ROUGE-L@1 so far ${soFar.toFixed(1)}`,
    );
  }
  worker.stop();
}

// Two cores: the one that has finished int8 helps with the rest of fp32.
await Promise.all([work('int8').then(() => work('fp32')), work('fp32')]);

for (const [precision, all] of Object.entries(answers)) {
  const rows = scoreTitles(all).map(
    ({ language, k, scores }) => `${language} @${k} ${scores['ROUGE-L']!.mean.toFixed(2)}`,
  );
  const length = mean(all.flatMap(({ titles }) => titles.slice(0, 3).map((title) => words(title).length)));
  console.log(
    `${precision}: ROUGE-L ${rows.join(', ')}; ${length.toFixed(2)} words in each of the first three titles`,
  );
}
