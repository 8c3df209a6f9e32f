/** Erasing on request. Each function returns how many posts it took from the collections. */
import type { PostKey } from '../store/posts.ts';
import type { Store } from '../store/store.ts';
import { issueAt, postName } from './citations.ts';

/** From every collection that has it. */
export function forgetPost(store: Store, url: string): number {
  const name = postName(url);
  const found = store.posts
    .withUrlContaining(name.slice(name.lastIndexOf('/') + 1))
    .filter((post) => postName(post.url) === name);
  // A repository that was renamed still has its old name in the stored URLs.
  const issue = issueAt(url);
  const collection = issue && store.collections.byName(issue.repo)?.id;
  const own = collection ? [{ collection, key: issue.number }] : [];
  return removePosts(store, [...found, ...own]);
}

/** Also takes the author's name off the ledger, with any of their posts that still wait for a reply. */
export function forgetAuthor(store: Store, authorId: string): number {
  const posts = store.posts.byAuthor(authorId);
  return store.transaction(() => {
    store.ledger.withdrawAuthor(authorId);
    return removePosts(store, posts);
  });
}

export function forgetCollection(store: Store, id: number): number {
  return store.transaction(() => {
    const count = store.posts.count(id);
    store.ledger.withdrawCollection(id);
    store.collections.remove(id);
    return count;
  });
}

function removePosts(store: Store, posts: PostKey[]): number {
  return store.transaction(() => {
    let count = 0;
    for (const { collection, key } of posts) {
      if (!store.posts.byKey(collection, key)) continue;
      store.ledger.withdrawPost(collection, key);
      store.posts.remove(collection, key);
      count++;
    }
    return count;
  });
}
