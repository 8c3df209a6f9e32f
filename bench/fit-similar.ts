/** Prints the weights for src/similar/weights.ts: fit-similar.js ISSUES_FILE. */
import { Replay } from '../src/bot/replay.ts';
import { openEmbedder } from '../src/cli/embedder.ts';
import { pastPosts } from '../src/cli/past-posts.ts';
import { unnamedTarget } from '../src/eval/similar-scores.ts';
import { isSameForm } from '../src/similar/same-form.ts';
import { isForRanking, labelLines } from './labels.ts';
import { fit, yesOrNo } from './regression.ts';

const labels: { repo: string; number: number; earlier: number; label: number }[] = labelLines(
  'related-pairs.jsonl',
).map((line) => JSON.parse(line));
const trackers = new Set(labels.map(({ repo }) => repo));
const history = new Replay(await openEmbedder());

const duplicates = [];
const pairs = [];
for await (const issue of pastPosts(process.argv[2]!)) {
  if (!trackers.has(issue.repo)) continue;
  const { query } = await history.next(issue);
  const target = unnamedTarget(issue);
  const labelled = labels.filter(({ repo, number }) => repo === issue.repo && number === issue.number);
  if (!target && labelled.length === 0) continue;

  const found = (await history.search.candidates(query))
    .map(({ id, signals }) => ({ post: history.store.posts.byId(id)!, signals }))
    .filter(({ post }) => !isSameForm(query.text, post, query.hasWeakTitle!));
  const placeOf = (number: number | undefined) => found.findIndex(({ post }) => post.key === String(number));
  if (placeOf(target) >= 0 && isForRanking(issue.repo, target!))
    duplicates.push({ options: found.map(({ signals }) => signals), chosen: placeOf(target) });
  for (const { earlier, label } of labelled) {
    const signals = found[placeOf(earlier)]?.signals;
    if (signals) pairs.push(yesOrNo({ bias: 1, ...signals }, label > 0));
  }
}
const ranking = fit(['cosine', 'words', 'cover', 'rare', 'days', 'cited', 'length'], duplicates);
console.log(`RANK, from ${duplicates.length} duplicates:`, ranking);
console.log(`RELATED, from ${pairs.length} pairs:`, fit(['bias', 'cosine', 'words', 'rare'], pairs));
