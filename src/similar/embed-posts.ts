import { InputError } from '../post/content.ts';
import type { Embedding, Unembedded } from '../store/embeddings.ts';
import type { PostText } from '../store/posts.ts';
import type { Store } from '../store/store.ts';
import { textToEmbed } from './post-text.ts';
import { termsOf } from './terms.ts';

/** Few, so that more urgent work soon has its turn. */
const BATCH = 8;

export interface Embedder {
  name: string;
  embed(texts: string[]): Promise<Float32Array[]>;
}

export async function embedPosts(embedder: Embedder, posts: PostText[]): Promise<Embedding[]> {
  if (posts.length === 0) return [];
  const vectors = await embedder.embed(posts.map(textToEmbed));
  return posts.map((post, i) => ({ embedder: embedder.name, vector: vectors[i]!, terms: termsOf(post) }));
}

/** Embeds some of the stored posts that lack this embedder's vector, and returns how many. */
export async function embedMissing(store: Store, embedder: Embedder, collection?: number): Promise<number> {
  const posts = store.embeddings.missing(embedder.name, BATCH, collection);
  if (posts.length === 0) return 0;
  await embedAndStore(store, embedder, posts);
  return posts.length;
}

/** Repeats a call of `embedMissing` until it finds nothing left. */
export async function untilEmbedded(
  step: () => Promise<number>,
  onProgress?: (done: number) => void,
): Promise<void> {
  let done = 0;
  for (let more = await step(); more > 0; more = await step()) {
    done += more;
    onProgress?.(done);
  }
}

/** A post that the embedder refuses must not hold up those behind it. */
async function embedAndStore(store: Store, embedder: Embedder, posts: Unembedded[]): Promise<void> {
  try {
    const embeddings = await embedPosts(embedder, posts);
    store.transaction(() => {
      for (const [i, post] of posts.entries()) store.embeddings.set(post, embeddings[i]!);
    });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (posts.length === 1) store.embeddings.leaveOut(posts[0]!.id, embedder.name);
    else for (const post of posts) await embedAndStore(store, embedder, [post]);
  }
}
