import type { Content } from '../post/content.ts';
import { citations } from '../similar/citations.ts';
import { type Embedder, embedPosts } from '../similar/embed-posts.ts';
import { toPostText } from '../similar/post-text.ts';
import { CUT_OFF, MAX_LINKS, type Query, Search } from '../similar/search.ts';
import { openMemoryStore } from '../store/store.ts';
import { TitleJudge } from './title-judge.ts';

const REPORTED = 10;

export interface PastPost {
  repo: string;
  number: number;
  title: string;
  body: string;
  content: Content;
  createdAt: number | null;
}

export interface Verdict {
  weakness: string | undefined;
  /** Best first. */
  similar: { number: number; title: string; score: number; shown: boolean }[];
  /** What was searched for. */
  query: Query;
}

/** What the bot would have made of each post of a history, given only those before it. */
export class Replay {
  readonly store = openMemoryStore();
  readonly search: Search;
  readonly #judge: TitleJudge;

  constructor(private readonly embedder: Embedder) {
    this.search = new Search(this.store, embedder.name);
    this.#judge = new TitleJudge((texts) => embedder.embed(texts));
  }

  async next({ repo, number, title, body, content, createdAt }: PastPost): Promise<Verdict> {
    const { collections, posts, embeddings } = this.store;
    const collection = collections.ensureNamed(repo).id;
    const key = String(number);
    const url = `https://github.com/${repo}/issues/${key}`;
    const text = toPostText(title, content);
    const embedding = (await embedPosts(this.embedder, [text]))[0]!;
    posts.put(collection, { ...text, key, url, authorId: null, state: null, createdAt, updatedAt: 0 });
    embeddings.set(posts.byKey(collection, key)!, embedding);

    const weakness = await this.#judge.weakness(title, content, repo);
    const query = {
      ...embedding,
      text,
      createdAt,
      collections: [collection],
      ownKey: key,
      cited: citations(body, `${title}\n${content.prose}`),
      hasWeakTitle: weakness !== undefined,
      cutOff: 0,
    };
    const similar = (await this.search.links(query, REPORTED)).map(({ url, title, score }, i) => ({
      number: Number(url.slice(url.lastIndexOf('/') + 1)),
      title,
      score,
      shown: score >= CUT_OFF.unasked && i < MAX_LINKS,
    }));
    return { weakness, similar, query };
  }
}
