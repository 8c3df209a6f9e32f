import type { Content } from '../post/content.ts';
import { citations } from '../similar/citations.ts';
import type { Embedder } from '../similar/import-rows.ts';
import { textToEmbed, toPostText } from '../similar/post-text.ts';
import { CUT_OFF, MAX_LINKS, Search } from '../similar/search.ts';
import type { Store } from '../store/store.ts';
import { TitleJudge } from './title-judge.ts';

const REPORTED = 10;

export interface PastPost {
  repo: string;
  number: number;
  title: string;
  body: string;
  content: Content;
}

export interface Verdict {
  weakness: string | undefined;
  /** Best first. */
  similar: { number: number; title: string; score: number; shown: boolean }[];
}

/** What the bot would have made of each post of a history, given only those before it. */
export class Replay {
  readonly #search: Search;
  readonly #judge: TitleJudge;

  /** `store` is an empty one of its own. */
  constructor(
    private readonly store: Store,
    private readonly embedder: Embedder,
  ) {
    this.#search = new Search(store, embedder.name);
    this.#judge = new TitleJudge((texts) => embedder.embed(texts));
  }

  async next({ repo, number, title, body, content }: PastPost): Promise<Verdict> {
    const { collections, posts } = this.store;
    const collection = collections.ensureNamed(repo).id;
    const key = String(number);
    const issues = `https://github.com/${repo}/issues/`;
    const text = toPostText(title, content);
    const vector = (await this.embedder.embed([textToEmbed(text)]))[0]!;
    const cited = citations(body, `${title}\n${content.prose}`);
    const query = { text, vector, collections: [collection], ownKey: key, cited, cutOff: -1 };
    let shown = 0;
    const similar = this.#search.links(query, REPORTED).map(({ url, title, score, similarity }) => ({
      number: Number(url.slice(url.lastIndexOf('/') + 1)),
      title,
      score,
      shown: similarity >= CUT_OFF.unasked && shown++ < MAX_LINKS,
    }));

    posts.put(collection, {
      ...text,
      key,
      url: issues + key,
      authorId: null,
      state: null,
      createdAt: null,
      updatedAt: 0,
    });
    posts.setEmbedding(posts.byKey(collection, key)!, { embedder: this.embedder.name, vector });
    return { weakness: await this.#judge.weakness(title, content, repo), similar };
  }
}
