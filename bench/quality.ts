/** ROUGE-L and title length over several seeds from a real worker, and its memory on the way. Run it for each --precision. */

import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { between, listOf } from '../src/cli/flag-values.ts';
import { cacheFolder } from '../src/cli/folders.ts';
import { modelSettingsFromEnv } from '../src/cli/model-options.ts';
import { words } from '../src/decoding/words.ts';
import { type Answer, scoreTitles } from '../src/eval/title-scores.ts';
import { WorkerProcess } from '../src/inference/worker-process.ts';
import { wholeText } from '../src/post/content.ts';
import { mean, setUp } from './setup.ts';

const REPORT_EVERY = 100;

const { posts, settings } = await setUp<{ seeds: number[] }>(
  new Command().option(
    '--seeds <list>',
    'one run over the file for each',
    listOf(between(0, 1000)),
    [0, 1, 2],
  ),
);
const worker = new WorkerProcess({ ...modelSettingsFromEnv(), ...settings, cacheFolder: cacheFolder() });
await worker.started;

/** In MB. Linux only. */
function memory(field: 'VmRSS' | 'VmHWM'): number {
  const kibibytes = readFileSync(`/proc/${worker.pid}/status`, 'utf8').match(
    new RegExp(`${field}:\\s+(\\d+)`),
  )![1];
  return Math.round(Number(kibibytes) * 1.024e-3);
}

function report(name: string, answers: Answer[]): void {
  const scores = scoreTitles(answers).map(
    ({ k, scores }) => `@${k} ${scores['ROUGE-L']!.mean.toFixed(2)} ± ${scores['ROUGE-L']!.error.toFixed(2)}`,
  );
  const length = mean(
    answers.flatMap(({ titles }) => titles.slice(0, 3).map((title) => words(title).length)),
  );
  console.log(
    `${name}: ROUGE-L ${scores.join(', ')}; ${length.toFixed(2)} words in each of the first three titles`,
  );
}

const answers: Answer[] = [];
for (const seed of settings.seeds) {
  for (const { content, kind, title } of posts) {
    // All that the bot asks of a worker for one post.
    await worker.run({ type: 'embed', texts: [wholeText(content)] });
    const [answer] = await worker.run({ type: 'titles', jobs: [{ content, kind, count: 5, seed }] });
    answers.push({ titles: answer!.titles.map(({ text }) => text), reference: title });
    if (answers.length % REPORT_EVERY === 0) console.log(`Post ${answers.length}: ${memory('VmRSS')} MB`);
  }
  report(`Seed ${seed}`, answers.slice(-posts.length));
}
report('All seeds', answers);
console.log(`Peak memory: ${memory('VmHWM')} MB`);
worker.stop();
