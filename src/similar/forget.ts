/** Erasing on request, beside a bot that may be running. Each function returns how many posts it erased. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { PostKey } from '../store/posts.ts';
import type { Store } from '../store/store.ts';
import { postName, storedName } from './citations.ts';

const TURN_MS = 500;
/** Longer than SQLite sleeps between its tries for a lock. */
const PAUSE_MS = 150;
const POSTS_A_STEP = 100;

/** From every collection that has it. */
export function forgetPost(store: Store, url: string): Promise<number> {
  const name = postName(url);
  const alike = store.posts.withUrlContaining(name.slice(name.lastIndexOf('/') + 1));
  const wanted = alike.some((post) => post.url === url) ? storedName(url) : name;
  return forgetPosts(
    store,
    alike.filter((post) => storedName(post.url) === wanted),
  );
}

/** Also takes the author's id off the ledger, with any of their posts that still wait for a reply. */
export function forgetAuthor(store: Store, authorId: string, tenant?: string): Promise<number> {
  store.ledger.withdrawAuthor(authorId, tenant);
  return forgetPosts(store, store.posts.byAuthor(authorId, tenant));
}

export async function forgetCollection(store: Store, id: number): Promise<number> {
  const count = store.posts.count(id);
  store.ledger.withdrawCollection(id);
  await inTurns(store, () => store.posts.removeSome(id, POSTS_A_STEP));
  // A repository's stays, empty, or an import of that name would not be known to be private.
  store.collections.removeIfImported(id);
  return count;
}

async function forgetPosts(store: Store, posts: PostKey[]): Promise<number> {
  const left = [...posts];
  await inTurns(store, () => {
    for (const { collection, key, url } of left.splice(0, POSTS_A_STEP)) {
      store.ledger.withdrawPost(collection, key);
      store.posts.remove(collection, key);
      store.posts.bar(collection, storedName(url));
    }
    return left.length > 0;
  });
  return posts.length;
}

/** Repeats `step` until it returns false, and lets other processes write in between. */
async function inTurns(store: Store, step: () => boolean): Promise<void> {
  function turn(): boolean {
    const end = performance.now() + TURN_MS;
    while (step()) if (performance.now() > end) return true;
    return false;
  }
  while (store.transaction(turn)) await sleep(PAUSE_MS);
}
