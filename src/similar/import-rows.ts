import { hasSameText, type StoredPost } from '../store/posts.ts';
import type { Store } from '../store/store.ts';
import { storedName } from './citations.ts';
import { type Embedder, embedPosts } from './embed-posts.ts';
import { type ExportedPost, toStoredPost } from './exported-post.ts';

/** Each batch is one transaction, so an interrupted import loses at most this many embeddings. */
const BATCH = 32;

export interface ImportCounts {
  added: number;
  changed: number;
  unchanged: number;
  /** Rows with no title, or with nothing to link to. */
  skipped: number;
}

/** Fills a collection, and yields the counts so far after each batch. Stored posts are not embedded again. */
export async function* importRows(
  store: Store,
  embedder: Embedder,
  collectionName: string,
  rows: AsyncIterable<ExportedPost> | Iterable<ExportedPost>,
): AsyncGenerator<ImportCounts> {
  const counts = { added: 0, changed: 0, unchanged: 0, skipped: 0 };
  for await (const batch of batches(rows)) {
    const linked = batch.flatMap((row) => toStoredPost(row, collectionName) ?? []);
    const posts = linked.filter(({ url }) => !store.posts.isBarredAnywhere(storedName(url)));
    counts.skipped += batch.length - linked.length;
    counts.unchanged += linked.length - posts.length;
    if (posts.length === 0) {
      yield { ...counts };
      continue;
    }
    // Made only now, so that a file with nothing in it leaves no empty collection.
    const collection = store.collections.ensureNamed(collectionName).id;
    const toEmbed = posts.filter((post) => needsVector(store, collection, post, embedder.name));
    const embeddings = await embedPosts(embedder, toEmbed);
    store.transaction(() => {
      for (const post of posts) {
        const result = store.posts.put(collection, post);
        const embedding = embeddings[toEmbed.indexOf(post)];
        const id = store.posts.byKey(collection, post.key)?.id;
        if (embedding && id) store.embeddings.set({ ...post, id }, embedding);
        counts[embedding && result === 'unchanged' ? 'changed' : result]++;
      }
    });
    yield { ...counts };
  }
}

function needsVector({ posts }: Store, collection: number, post: StoredPost, embedder: string): boolean {
  const old = posts.byKey(collection, post.key);
  if (!old) return !posts.wasRemoved(collection, post.key);
  return hasSameText(old, post) ? old.embedder !== embedder : old.updatedAt <= post.updatedAt;
}

async function* batches<Row>(rows: AsyncIterable<Row> | Iterable<Row>): AsyncGenerator<Row[]> {
  let batch: Row[] = [];
  for await (const row of rows) {
    if (batch.push(row) < BATCH) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}
