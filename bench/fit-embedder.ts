/** Tunes the embedder's adapter: fit-embedder.js ISSUES_FILE OUT_FOLDER. models/embedder/README.md has the recipe. */
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { openEmbedder } from '../src/cli/embedder.ts';
import { cacheFolder } from '../src/cli/folders.ts';
import { pastPosts } from '../src/cli/past-posts.ts';
import { seededRandom } from '../src/decoding/random.ts';
import { EMBEDDER_BASE } from '../src/model/shipped.ts';
import { contentWords } from '../src/post/words.ts';
import { citations } from '../src/similar/citations.ts';
import { embedPosts } from '../src/similar/embed-posts.ts';
import { PostIndex } from '../src/similar/post-index.ts';
import { textToEmbed, toPostText } from '../src/similar/post-text.ts';
import type { PostText } from '../src/store/posts.ts';
import { trainer } from '../src/training/job.ts';
import { isForRanking, labelLines } from './labels.ts';

/** astral-sh/uv and astral-sh/ty are left out, to show how the result does on trackers that it has not seen. */
const TRACKERS =
  /^(?:golang\/go|rust-lang\/rust|xmrig\/xmrig|monero-project\/monero(?:-gui)?|ggml-org\/llama\.cpp|vllm-project\/vllm|perl6\/doc|venomous0x\/WhatsAPI)$/;
const PAIRS_A_BATCH = 16;
const TITLE_BATCHES = 200;
const NEIGHBOURS = 30;

interface Issue {
  repo: string;
  number: number;
  /** The issue that it duplicates, or else its own number. */
  root: number;
  cites: number[];
  text: PostText;
  vector: Float32Array;
}

/** Each query belongs with the target at its own index; the targets after those belong with none. */
interface Batch {
  queries: string[];
  targets: string[];
}

const [file, out] = process.argv.slice(2) as [string, string];
const random = seededRandom(0);
const shuffled = <Item>(items: Item[]) =>
  items
    .map((item) => ({ item, order: random() }))
    .sort((a, b) => a.order - b.order)
    .map(({ item }) => item);

const embedder = await openEmbedder();
const trackers = new Map<string, { issues: Map<number, Issue>; index: PostIndex }>();
for await (const { repo, number, title, body, content, duplicateOf } of pastPosts(file)) {
  if (!TRACKERS.test(repo) || (duplicateOf && isForRanking(repo, duplicateOf))) continue;
  const tracker = trackers.get(repo) ?? { issues: new Map(), index: new PostIndex() };
  trackers.set(repo, tracker);
  const text = toPostText(title, content);
  const embedding = (await embedPosts(embedder, [text]))[0]!;
  const cites = [...citations(body, content.prose)]
    .filter((name) => name[0] === '#')
    .map((name) => Number(name.slice(1)));
  tracker.issues.set(number, {
    repo,
    number,
    root: duplicateOf ?? number,
    cites,
    text,
    vector: embedding.vector,
  });
  tracker.index.put({ id: number, key: '', createdAt: null, ...embedding });
}
const all = [...trackers.values()].flatMap(({ issues }) => [...issues.values()]);
const find = (repo: string, number: number) => trackers.get(repo)?.issues.get(number);

/** Close ones make the task hard. The very closest are too often duplicates that nobody marked. */
function neighbours({ repo, vector, root }: Issue): Issue[] {
  const near = trackers.get(repo)!.index.nearest(vector, NEIGHBOURS).slice(3);
  return shuffled(near.map(({ entry }) => find(repo, entry.id)!).filter((other) => other.root !== root));
}

function pairBatches(pairs: [string, Issue | undefined][]): Batch[] {
  const groups: [string, Issue][][] = [];
  for (const [query, target] of shuffled(pairs)) {
    if (!target) continue;
    const fits = (group: [string, Issue][]) =>
      group.length < PAIRS_A_BATCH &&
      group.every(([, { repo, root }]) => repo === target.repo && root !== target.root);
    groups.find(fits)?.push([query, target]) ?? groups.push([[query, target]]);
  }
  return groups
    .filter(({ length }) => length > PAIRS_A_BATCH / 2)
    .map((group) => {
      const targets = group.map(([, target]) => target);
      const others = targets.flatMap((target) =>
        neighbours(target)
          .filter((other) => !targets.includes(other))
          .slice(0, 1),
      );
      return {
        queries: group.map(([query]) => query),
        targets: [...targets, ...others].map(({ text }) => textToEmbed(text)),
      };
    });
}

/** Titles against bodies, in four huddles of like issues. Every tracker gets an equal share. */
function titleBatch(step: number): Batch {
  const { issues } = [...trackers.values()][step % trackers.size]!;
  const isUseful = ({ text }: Issue) => text.prose.length > 80 && contentWords(text.title).length > 3;
  const seeds = shuffled([...issues.values()]).slice(0, 4);
  const group = [...new Set(seeds.flatMap((seed) => neighbours(seed).filter(isUseful).slice(0, 8)))];
  return {
    queries: group.map(({ text }) => text.title),
    targets: group.map(({ text }) => textToEmbed({ ...text, title: '' })),
  };
}

const pairOf = (issue: Issue, number: number): [string, Issue | undefined] => [
  textToEmbed(issue.text),
  find(issue.repo, number),
];
const duplicates = all
  .filter(({ root, number }) => root !== number)
  .map((issue) => pairOf(issue, issue.root));
const cited = all
  .filter(({ root, number, cites }) => root === number && cites.length === 1 && cites[0]! < number)
  .map((issue) => pairOf(issue, issue.cites[0]!));
const written = labelLines('written-duplicates.jsonl').map((line): [string, Issue | undefined] => {
  const { repo, duplicateOf, title, body } = JSON.parse(line);
  return [`${title}\n${body}`, find(repo, duplicateOf)];
});
const kinds = [duplicates, duplicates, cited, written].map(pairBatches);
kinds.push(Array.from({ length: TITLE_BATCHES }, (_, step) => titleBatch(step)));
console.error(`Batches: ${kinds.map(({ length }) => length).join(', ')}`);

await mkdir(out, { recursive: true });
const batches = shuffled(kinds.flat()).map((batch) => JSON.stringify(batch));
await writeFile(join(out, 'batches.jsonl'), batches.join('\n'));
const { runScript } = trainer({ folder: cacheFolder() });
await runScript('embedder.py', join(cacheFolder(), 'hub', EMBEDDER_BASE), out);
