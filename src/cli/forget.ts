import { InputError } from '../post/content.ts';
import { forgetAuthor, forgetCollection, forgetPost } from '../similar/forget.ts';
import { namedCollection } from '../similar/named-collection.ts';
import { openStore, type Store, storeExists } from '../store/store.ts';
import { storeLocation } from './store-location.ts';

const FORGETTERS = {
  async post(store: Store, url: string): Promise<number> {
    if (!/^https?:/i.test(url) || !URL.canParse(url)) throw new InputError('Name the post by its URL.');
    const count = await forgetPost(store, new URL(url).href);
    if (count === 0) throw new InputError(`No collection has ${url}.`);
    return count;
  },
  author(store: Store, id: string): Promise<number> {
    if (!/^[\w.-]+:\d+$/.test(id))
      throw new InputError('Name the author by platform and number, such as github:123 or discord:456.');
    return forgetAuthor(store, id.toLowerCase());
  },
  collection: (store: Store, name: string) => forgetCollection(store, namedCollection(store, name)),
};

export async function forget(kind: keyof typeof FORGETTERS, name: string): Promise<void> {
  const location = storeLocation();
  if (!storeExists(location)) throw new InputError(`There is no store at ${location.path}.`);
  const store = openStore(location);
  try {
    const count = await FORGETTERS[kind](store, name.trim());
    console.log(`Forgot ${count} ${count === 1 ? 'post' : 'posts'}.`);
  } finally {
    store.close();
  }
}
