/** Prints the weights of the weak-title judge: fit-judge.js ISSUES_FILE. */
import { TitleJudge } from '../src/bot/title-judge.ts';
import { openEmbedder } from '../src/cli/embedder.ts';
import { pastPosts } from '../src/cli/past-posts.ts';
import { labelLines } from './labels.ts';
import { fit, yesOrNo } from './regression.ts';

const EVERY = 40;
const generic = labelLines('generic-titles-train.txt');
const embedder = await openEmbedder();
const judge = new TitleJudge((texts) => embedder.embed(texts));

const cases = [];
let count = 0;
for await (const { title, content, repo } of pastPosts(process.argv[2]!)) {
  if (count++ % EVERY > 0) continue;
  for (const tried of [title, generic[Math.floor(count / EVERY) % generic.length]!]) {
    const found = await judge.examine(tried, content, repo);
    if (typeof found === 'object') cases.push(yesOrNo(found.signs, tried !== title));
  }
}
console.log(cases.length, fit(['bias', 'specific', 'shared', 'excused', 'stock', 'body'], cases));
