import type { Post } from '../post/post.ts';
import type { Database } from './database.ts';

/** A post whose reply is still to be sent, or to be brought up to date. */
export interface Entry {
  post: Post;
  collection: number | null;
  /** "sending" means that a reply may be out already. */
  state: 'waiting' | 'sending';
  failures: number;
  /** Rises with each edit of the post. */
  version: number;
  replyId: string | null;
  receivedAt: number;
}

export type Outcome = 'answered' | 'silent' | 'withdrawn' | 'dismissed' | 'failed';

export type PostName = Pick<Post, 'platform' | 'id'>;

type Values = Record<string, string | number | null>;

const THIS_POST = 'platform = :platform AND post_id = :id';
/** A row holds its post's text for exactly as long as it is unfinished. */
const UNFINISHED = 'post IS NOT NULL';
const HAS_REPLY = "reply_id IS NOT NULL AND state != 'dismissed'";

/** One row for each post that may draw a reply, so that it gets one at most, whatever is repeated or killed. */
export class Ledger {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  has({ platform, id }: PostName): boolean {
    return this.#database.row(`SELECT 1 FROM ledger WHERE ${THIS_POST}`, { platform, id }) !== undefined;
  }

  /** With a `replyId`, that reply is edited instead of a new one being sent. */
  add(post: Post, collection: number | null, replyId: string | null = null): void {
    const { platform, id, authorId, tenant = null } = post;
    this.#database.run(
      `INSERT INTO ledger (platform, post_id, collection_id, author_id, tenant, state, address, post, reply_id, created_at, updated_at)
       VALUES (:platform, :id, :collection, :authorId, :tenant, 'waiting', :address, :post, :replyId, :now, :now)`,
      {
        platform,
        id,
        collection,
        authorId,
        tenant,
        address: JSON.stringify(post.address),
        post: JSON.stringify(post),
        replyId,
        now: Date.now(),
      },
    );
  }

  /** Undefined once the row is finished. */
  entry({ platform, id }: PostName): Entry | undefined {
    const row = this.#database.row<Omit<Entry, 'post'> & { post: string }>(
      `SELECT post, collection_id AS collection, state, failures, version, reply_id AS replyId, created_at AS receivedAt
       FROM ledger WHERE ${THIS_POST} AND ${UNFINISHED}`,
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

  /** Takes the post's new text, if it waits for a reply or has one. A silent or dismissed one stays so. */
  revise(post: Post): boolean {
    return this.#update(
      post,
      "post = :post, version = version + 1, failures = 0, state = iif(state = 'sending', state, 'waiting')",
      // A withdrawn row has no address, and its reply can only be deleted.
      `(${UNFINISHED} OR (${HAS_REPLY} AND (address IS NOT NULL OR :isDeleted)))`,
      { post: JSON.stringify(post), isDeleted: Number(post.isDeleted ?? false) },
    );
  }

  /** False if the post has been edited or withdrawn meanwhile. */
  startSending({ post, version }: Entry): boolean {
    return this.#update(post, "state = 'sending'", `${UNFINISHED} AND version = :version`, { version });
  }

  countFailure(post: PostName): void {
    this.#update(post, 'failures = failures + 1', UNFINISHED);
  }

  /** If the post has been edited since `version`, the row stays unfinished. */
  finish(
    { post, version }: Pick<Entry, 'post' | 'version'>,
    outcome: Outcome,
    replyId: string | null = null,
    spareTitles: string[] = [],
  ): void {
    // Withdrawn while its reply was on the way, which must still go when the post does.
    this.#update(post, 'reply_id = :replyId', "state = 'withdrawn'", { replyId });
    this.#update(
      post,
      `state = iif(version = :version, :outcome, 'waiting'), post = iif(version = :version, NULL, post),
       reply_id = :replyId, spare_titles = :spareTitles, address = iif(:isPrivate, NULL, address)`,
      UNFINISHED,
      // A private reply is never edited, and its address is a secret.
      {
        version,
        outcome,
        replyId,
        isPrivate: Number(post.isReplyPrivate ?? false),
        spareTitles: spareTitles.length > 0 ? JSON.stringify(spareTitles) : null,
      },
    );
  }

  /** Ends the row whatever its post has become. */
  close(post: PostName, outcome: Outcome): void {
    const address = "address = iif(post ->> '$.isReplyPrivate', NULL, address)";
    this.#update(post, `state = :outcome, post = NULL, spare_titles = NULL, ${address}`, 'TRUE', { outcome });
  }

  spareTitles({ platform, id }: PostName): string[] {
    const sql = `SELECT spare_titles AS titles FROM ledger WHERE ${THIS_POST}`;
    return JSON.parse(this.#database.row<{ titles: string | null }>(sql, { platform, id })?.titles ?? '[]');
  }

  /** The finished rows that still hold something of their posts. */
  withSpareTitles(platform: string): Pick<Post, 'id' | 'address'>[] {
    return this.#database
      .rows<{ id: string; address: string }>(
        'SELECT post_id AS id, address FROM ledger WHERE platform = :platform AND spare_titles IS NOT NULL AND address IS NOT NULL',
        { platform },
      )
      .map(({ id, address }) => ({ id, address: JSON.parse(address) }));
  }

  dropSpareTitles(before: number): void {
    const sql =
      'UPDATE ledger SET spare_titles = NULL WHERE spare_titles IS NOT NULL AND updated_at < :before';
    this.#database.run(sql, { before });
  }

  /** Deletes the finished rows that no edit can need: those without a reply, and those of requests. */
  prune(before: number): void {
    const sql =
      'DELETE FROM ledger WHERE post IS NULL AND updated_at < :before AND (reply_id IS NULL OR collection_id IS NULL)';
    this.#database.run(sql, { before });
  }

  tenants(): string[] {
    const sql = 'SELECT DISTINCT tenant FROM ledger WHERE tenant IS NOT NULL';
    return this.#database.rows<{ tenant: string }>(sql).map(({ tenant }) => tenant);
  }

  withdraw({ platform, id }: PostName): void {
    this.#withdraw(THIS_POST, { platform, id });
  }

  withdrawCollection(collection: number): void {
    this.#withdraw('collection_id = :collection', { collection });
  }

  /** With `part`, only the posts whose address has that value. */
  withdrawTenant(tenant: string, part: string | null = null): void {
    const hasPart = 'EXISTS (SELECT 1 FROM json_each(address) WHERE value = :part)';
    this.#withdraw(`tenant = :tenant AND (:part IS NULL OR ${hasPart})`, { tenant, part });
  }

  withdrawAuthor(authorId: string, tenant: string | null = null): void {
    this.#withdraw('author_id = :authorId AND (:tenant IS NULL OR tenant = :tenant)', { authorId, tenant });
  }

  /** Finds a row that waits, or that has the key for its id. No other holds anything of the post's text. */
  withdrawPost(collection: number, key: string): void {
    this.#withdraw("collection_id = :collection AND :key IN (post_id, post ->> '$.listing.key')", {
      collection,
      key,
    });
  }

  /** Keeps only what is needed to know a repeated event. */
  #withdraw(condition: string, values: Values): void {
    this.#database.run(
      `UPDATE ledger SET state = iif(${UNFINISHED}, 'withdrawn', state), post = NULL, spare_titles = NULL,
         address = NULL, author_id = NULL, tenant = NULL, updated_at = :now WHERE ${condition}`,
      { ...values, now: Date.now() },
    );
  }

  #update({ platform, id }: PostName, assignments: string, condition: string, values: Values = {}): boolean {
    const sql = `UPDATE ledger SET ${assignments}, updated_at = :now WHERE ${THIS_POST} AND ${condition}`;
    return this.#database.run(sql, { platform, id, now: Date.now(), ...values }) > 0;
  }
}
