import type { InferenceQueue } from '../inference/queue.ts';
import { packageFile } from '../post/package-file.ts';
import { readRows } from '../post/rows.ts';
import { exportedPost, toStoredPost } from '../similar/exported-post.ts';
import { openMemoryStore } from '../store/store.ts';
import { Library } from './library.ts';

const NAME = 'examples';

/** examples/posts.jsonl as the one public collection of a store in memory, not yet embedded. */
export async function exampleLibrary(inference: InferenceQueue, stopped: AbortSignal): Promise<Library> {
  const store = openMemoryStore();
  const { id } = store.collections.ensureNamed(NAME);
  for await (const row of readRows(packageFile('examples/posts.jsonl'), exportedPost))
    store.posts.put(id, toStoredPost(row, NAME)!);
  return new Library(store, inference, { publicCollections: [NAME], linkedCollections: [] }, stopped);
}
