/** A search's time and memory in a large collection: search.js ISSUES_FILE SIZE [FOLDER]. A FOLDER keeps the store. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openEmbedder } from '../src/cli/embedder.ts';
import { pastPosts } from '../src/cli/past-posts.ts';
import { embedPosts } from '../src/similar/embed-posts.ts';
import { forgetPost } from '../src/similar/forget.ts';
import { toPostText } from '../src/similar/post-text.ts';
import { Search } from '../src/similar/search.ts';
import { termsOf } from '../src/similar/terms.ts';
import type { PostText } from '../src/store/posts.ts';
import { openStore, storeExists } from '../src/store/store.ts';
import { mean, seconds, spread } from './setup.ts';

const REAL_VECTORS = 1000;
const QUERY_EVERY = 60;

const [file, size, kept] = process.argv.slice(2) as [string, string, string?];
const folder = kept ?? mkdtempSync(join(tmpdir(), 'titlesmith-bench-'));
const location = { path: join(folder, 'store.db'), key: 'bench', keyFile: '' };
const isFilling = process.argv[5] === 'fill';
// In a process of its own, whose memory is not counted.
if (!isFilling && !storeExists(location))
  execFileSync(process.execPath, [process.argv[1]!, file, size, folder, 'fill'], { stdio: 'inherit' });
const store = openStore(location);
const collection = store.collections.ensureNamed('bench').id;
const embedder = await openEmbedder();
const texts: PostText[] = [];
let read = 0;
for await (const { title, content } of pastPosts(file))
  if (isFilling || read++ % QUERY_EVERY === 0) texts.push(toPostText(title, content));

/** Real texts over and over, each round with new numbers in them, and blends of real vectors. */
async function fill(): Promise<void> {
  const real = await embedPosts(embedder, spread(texts, REAL_VECTORS));
  for (let from = 0; from < Number(size); from += 5000) {
    store.transaction(() => {
      for (let i = from; i < Math.min(from + 5000, Number(size)); i++) {
        const { title, prose, code } = texts[i % texts.length]!;
        const renumbered = (text: string) => text.replace(/\d{3,}/g, (n) => n + Math.floor(i / texts.length));
        const text = { title, prose: renumbered(prose), code: renumbered(code) };
        const [a, b] = [
          real[i % real.length]!.vector,
          real[Math.floor(i / real.length) % real.length]!.vector,
        ];
        const vector = a.map((value, k) => 0.7 * value + 0.37 * b[k]!);
        const facts = { authorId: null, state: null, createdAt: i * 60_000, updatedAt: 0 };
        store.posts.put(collection, { ...text, ...facts, key: String(i), url: `https://example.com/${i}` });
        const embedding = { embedder: embedder.name, vector, terms: termsOf(text) };
        store.embeddings.set(store.posts.byKey(collection, String(i))!, embedding);
      }
    });
  }
}

async function measure(): Promise<void> {
  const search = new Search(store, embedder.name);
  const [embedding, searching]: [number[], number[]] = [[], []];
  for (const text of texts) {
    const started = performance.now();
    const [probe] = await embedPosts(embedder, [text]);
    embedding.push(performance.now() - started);
    const query = { ...probe!, text, createdAt: Date.now(), collections: [collection], cutOff: 0 };
    searching.push(1000 * (await seconds(() => search.links(query))));
  }
  const [loading, ...warm] = searching;
  const megabytes = process.resourceUsage().maxRSS / 1000;
  const forgetting = await seconds(() => forgetPost(store, 'https://example.com/7'));
  console.log(
    `${size} posts: a search takes ${(mean(warm) / mean(embedding)).toFixed(2)} embeddings (${mean(warm).toFixed(1)} ms / ${mean(embedding).toFixed(1)} ms), the first ${(loading! / 1000).toFixed(1)} s;`,
    `peak memory ${megabytes.toFixed(0)} MB; file ${(statSync(location.path).size / 1e6).toFixed(0)} MB; forgetting a post ${forgetting.toFixed(1)} s`,
  );
}

await (isFilling ? fill() : measure());
store.close();
if (!kept) rmSync(folder, { recursive: true });
