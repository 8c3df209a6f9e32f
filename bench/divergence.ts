/** How far int8's next-token distribution is from fp32's when fed the real titles, and how long their samples are. */
import { progressCache } from '../src/cli/progress.ts';
import { seededRandom } from '../src/decoding/random.ts';
import type { StepEngine } from '../src/model/step-engine.ts';
import { loadModel, type Model } from '../src/titles/model.ts';
import { modelInput } from '../src/titles/model-input.ts';
import { sample } from '../src/titles/sample.ts';
import { mean, type Post, setUp, spread } from './setup.ts';

const SAMPLED_POSTS = 15;
/** Rows of one step share their 8-bit scale, so the real title is scored in a crowd, as a sample would be. */
const CROWD = 16;

const { posts, settings } = await setUp();
const load = (precision: 'fp32' | 'int8') =>
  loadModel({ ...settings, device: 'cpu', precision }, progressCache());
const [exact, rounded] = [await load('fp32'), await load('int8')];
const { tokenizer, config } = exact;
const input = ({ content, kind }: Post) => modelInput(content, kind, tokenizer, exact.inputTokens);
const titles = posts.map(({ title }) => [config.startToken, ...tokenizer.encode(title)]);

function logProbabilities({ engine }: Model, post: number, rows: number): Promise<Float32Array[]> {
  return (engine as StepEngine).decode([input(posts[post]!)], async (stepper) => {
    const steps: Float32Array[] = [];
    for (const step of titles[post]!.keys()) {
      const crowd = Array.from({ length: rows }, (_, row) => {
        const title = titles[(post + row) % titles.length]!;
        return { token: title[step % title.length]!, parent: step === 0 ? 0 : row };
      });
      const logits = (await stepper.logits([crowd]))[0]![0]!;
      const top = logits.reduce((a, b) => Math.max(a, b));
      const logTotal = top + Math.log(logits.reduce((sum, logit) => sum + Math.exp(logit - top), 0));
      steps.push(logits.map((logit) => logit - logTotal));
    }
    return steps;
  });
}

const divergences: number[] = [];
for (const post of posts.keys()) {
  const [p, q] = [await logProbabilities(exact, post, 1), await logProbabilities(rounded, post, CROWD)];
  divergences.push(
    ...p.map((row, step) =>
      row.reduce((sum, log, token) => sum + Math.exp(log) * (log - q[step]![token]!), 0),
    ),
  );
}
console.log(
  `KL(fp32 ‖ int8), mean of ${divergences.length} tokens of ${posts.length} posts: ${mean(divergences).toFixed(4)}`,
);

for (const [name, model] of Object.entries({ fp32: exact, int8: rounded })) {
  const lengths: number[] = [];
  for (const [seed, post] of spread(posts, SAMPLED_POSTS).entries()) {
    const [samples] = await sample(model, [input(post)], [seededRandom(seed)], settings);
    lengths.push(...samples!.flatMap(({ tokens, count }) => Array<number>(count).fill(tokens.length)));
  }
  console.log(`${name}: ${mean(lengths).toFixed(2)} tokens a sample, mean of ${lengths.length}`);
}
