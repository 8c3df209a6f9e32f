import type { Content } from '../post/content.ts';
import type { Link } from '../post/post.ts';
import { citations } from '../similar/citations.ts';
import { textToEmbed, toPostText } from '../similar/post-text.ts';
import { CUT_OFF, namedCollection, Search, unknownCollection } from '../similar/search.ts';
import { openStore, storeExists } from '../store/store.ts';
import { openEmbedder } from './embedder.ts';
import { storeLocation } from './store-location.ts';

/** The links that `suggest --collection` prints. */
export async function findLinks(collection: string, body: string, content: Content): Promise<Link[]> {
  const location = storeLocation();
  if (!storeExists(location)) throw unknownCollection(collection, []);
  const store = openStore(location);
  try {
    const collections = [namedCollection(store, collection)];
    const embedder = await openEmbedder();
    const text = toPostText('', content);
    const [vector] = await embedder.embed([textToEmbed(text)]);
    return new Search(store, embedder.name).links({
      text,
      vector: vector!,
      collections,
      cited: citations(body, content.prose),
      cutOff: CUT_OFF.asked,
    });
  } finally {
    store.close();
  }
}
