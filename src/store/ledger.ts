import type { Post } from '../post/post.ts';
import type { Database } from './database.ts';

/** A post that still waits for its reply. */
export interface Entry {
  post: Post;
  collection: number | null;
  /** "sending" means that a reply may be out already. */
  state: 'waiting' | 'sending';
  failures: number;
}

export type Outcome = 'answered' | 'silent' | 'withdrawn' | 'failed';

type PostName = Pick<Post, 'platform' | 'id'>;

const THIS_POST = 'platform = :platform AND post_id = :id';
/** A row holds its post's text for exactly as long as it is unfinished. */
const UNFINISHED = 'post IS NOT NULL';

/** One row for each post that may draw a reply, so that it gets one at most, whatever is repeated or killed. */
export class Ledger {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  has({ platform, id }: PostName): boolean {
    return this.#database.row(`SELECT 1 FROM ledger WHERE ${THIS_POST}`, { platform, id }) !== undefined;
  }

  add(post: Post, collection: number | null): void {
    const { platform, id, authorId } = post;
    this.#database.run(
      `INSERT INTO ledger (platform, post_id, collection_id, author_id, state, address, post, created_at, updated_at)
       VALUES (:platform, :id, :collection, :authorId, 'waiting', :address, :post, :now, :now)`,
      {
        platform,
        id,
        collection,
        authorId,
        address: JSON.stringify(post.address),
        post: JSON.stringify(post),
        now: Date.now(),
      },
    );
  }

  /** Undefined once the row is finished. */
  entry({ platform, id }: PostName): Entry | undefined {
    const row = this.#database.row<Omit<Entry, 'post'> & { post: string }>(
      `SELECT post, collection_id AS collection, state, failures FROM ledger WHERE ${THIS_POST} AND ${UNFINISHED}`,
      { platform, id },
    );
    return row && { ...row, post: JSON.parse(row.post) };
  }

  /** Oldest first. */
  unfinished(platform: string): PostName[] {
    return this.#database.rows(
      `SELECT platform, post_id AS id FROM ledger WHERE platform = :platform AND ${UNFINISHED} ORDER BY ledger.id`,
      { platform },
    );
  }

  /** Replaces the text of a post that has no reply yet. */
  revise(post: Post): void {
    this.#change(post, 'post = :post', { post: JSON.stringify(post) });
  }

  /** False if the row has been finished meanwhile. */
  startSending(post: PostName): boolean {
    return this.#change(post, "state = 'sending'");
  }

  countFailure(post: PostName): void {
    this.#change(post, 'failures = failures + 1');
  }

  finish(post: PostName, outcome: Outcome, replyId: string | null = null): void {
    this.#change(post, 'state = :outcome, reply_id = :replyId, post = NULL', { outcome, replyId });
  }

  withdrawCollection(collection: number): void {
    this.#withdraw('collection_id = :collection', { collection });
  }

  withdrawAuthor(authorId: string): void {
    this.#withdraw('author_id = :authorId', { authorId });
  }

  /** Finds only an unfinished row; a finished one holds no text. */
  withdrawPost(collection: number, key: string): void {
    this.#withdraw("collection_id = :collection AND post ->> '$.listing.key' = :key", { collection, key });
  }

  /** Keeps only what is needed to know a repeated event. */
  #withdraw(condition: string, values: Record<string, string | number>): void {
    this.#database.run(
      `UPDATE ledger SET state = iif(${UNFINISHED}, 'withdrawn', state), post = NULL, address = NULL,
         author_id = NULL, updated_at = :now WHERE ${condition}`,
      { ...values, now: Date.now() },
    );
  }

  #change(
    { platform, id }: PostName,
    assignments: string,
    values: Record<string, string | null> = {},
  ): boolean {
    const sql = `UPDATE ledger SET ${assignments}, updated_at = :now WHERE ${THIS_POST} AND ${UNFINISHED}`;
    return this.#database.run(sql, { platform, id, now: Date.now(), ...values }) > 0;
  }
}
