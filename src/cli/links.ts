import type { Content } from '../post/content.ts';
import type { Link } from '../post/post.ts';
import { citations } from '../similar/citations.ts';
import { embedMissing, embedPosts, untilEmbedded } from '../similar/embed-posts.ts';
import { namedCollection, unknownCollection } from '../similar/named-collection.ts';
import { toPostText } from '../similar/post-text.ts';
import { CUT_OFF, Search } from '../similar/search.ts';
import { openStore, storeExists } from '../store/store.ts';
import { openEmbedder } from './embedder.ts';
import { StatusLine } from './status-line.ts';
import { storeLocation } from './store-location.ts';

/** The links that `suggest --collection` prints. */
export async function findLinks(name: string, body: string, content: Content): Promise<Link[]> {
  const location = storeLocation();
  if (!storeExists(location)) throw unknownCollection(name, []);
  const store = openStore(location);
  try {
    const collection = namedCollection(store, name);
    const embedder = await openEmbedder();
    // After an upgrade that changed the embedder, there may be no running bot to do this.
    const status = new StatusLine();
    await untilEmbedded(
      () => embedMissing(store, embedder, collection),
      (done) => status.show(`Embedding the stored posts: ${done} done`),
    );
    status.clear();

    const text = toPostText('', content);
    return await new Search(store, embedder.name).links({
      ...(await embedPosts(embedder, [text]))[0]!,
      text,
      createdAt: Date.now(),
      collections: [collection],
      cited: citations(body, content.prose),
      cutOff: CUT_OFF.asked,
    });
  } finally {
    store.close();
  }
}
