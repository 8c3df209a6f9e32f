import { createHash } from 'node:crypto';
import type { Database } from './database.ts';

/** What is searched and embedded. None of it may hold a NUL, at which libsql cuts a string. */
export interface PostText {
  title: string;
  prose: string;
  code: string;
}

export interface StoredPost extends PostText {
  key: string;
  url: string;
  authorId: string | null;
  state: string | null;
  createdAt: number | null;
  updatedAt: number;
}

export interface PostKey {
  collection: number;
  key: string;
  url: string;
}

type Found = StoredPost & { id: number; embedder: string | null };

const SELECT = `SELECT id, key, url, author_id AS authorId, state, created_at AS createdAt,
  updated_at AS updatedAt, embedder, title, prose, code FROM posts`;

export function hasSameText(a: PostText, b: PostText): boolean {
  return a.title === b.title && a.prose === b.prose && a.code === b.code;
}

/** What is kept of a removed post. A key that is a URL may spell out the title. */
function tombstone(key: string): string {
  return /^\d+$/.test(key) ? key : createHash('sha256').update(key).digest('hex');
}

/** The posts of all collections. */
export class Posts {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  byId(id: number): Found | undefined {
    return this.#database.row(`${SELECT} WHERE id = :id`, { id });
  }

  byKey(collection: number, key: string): Found | undefined {
    return this.#database.row(`${SELECT} WHERE collection_id = :collection AND key = :key`, {
      collection,
      key,
    });
  }

  byAuthor(authorId: string, tenant: string | null = null): PostKey[] {
    return this.#database.rows(
      `SELECT collection_id AS collection, key, url FROM posts JOIN collections ON collections.id = collection_id
       WHERE author_id = :authorId AND (:tenant IS NULL OR tenant = :tenant)`,
      { authorId, tenant },
    );
  }

  keys(collection: number): string[] {
    const sql = 'SELECT key FROM posts WHERE collection_id = :collection';
    return this.#database.rows<{ key: string }>(sql, { collection }).map(({ key }) => key);
  }

  withUrlContaining(part: string): PostKey[] {
    const sql = 'SELECT collection_id AS collection, key, url FROM posts WHERE instr(url, :part)';
    return this.#database.rows(sql, { part });
  }

  count(collection: number): number {
    const sql = 'SELECT count(*) AS count FROM posts WHERE collection_id = :collection';
    return this.#database.row<{ count: number }>(sql, { collection })!.count;
  }

  /** Adds or updates a post, unless it was removed or a later version is stored. New text loses its vector. */
  put(collection: number, post: StoredPost): 'added' | 'changed' | 'unchanged' {
    const { key, url, authorId, state, createdAt, updatedAt, title, prose, code } = post;
    const facts = { url, authorId, state, createdAt, updatedAt };
    return this.#database.transaction(() => {
      if (this.wasRemoved(collection, key)) return 'unchanged';
      const old = this.byKey(collection, key);
      if (!old) {
        this.#database.run(
          `INSERT INTO posts (collection_id, key, url, author_id, state, created_at, updated_at, title, prose, code)
           VALUES (:collection, :key, :url, :authorId, :state, :createdAt, :updatedAt, :title, :prose, :code)`,
          { collection, key, title, prose, code, ...facts },
        );
        return 'added';
      }
      if (old.updatedAt > updatedAt) return 'unchanged';
      const changes = this.#database.run(
        `UPDATE posts SET (url, author_id, state, created_at, updated_at) = (:url, :authorId, :state, :createdAt, :updatedAt)
         WHERE id = :id AND (url, author_id, state, created_at, updated_at) IS NOT (:url, :authorId, :state, :createdAt, :updatedAt)`,
        { id: old.id, ...facts, authorId: authorId ?? old.authorId },
      );
      if (hasSameText(old, post)) return changes > 0 ? 'changed' : 'unchanged';
      this.#database.run(
        'UPDATE posts SET title = :title, prose = :prose, code = :code, embedder = NULL, vector = NULL, terms = NULL WHERE id = :id',
        { id: old.id, title, prose, code },
      );
      return 'changed';
    });
  }

  /** For good: `put` ignores the key from now on. */
  remove(collection: number, key: string): void {
    this.#database.transaction(() => {
      this.#database.run('DELETE FROM posts WHERE collection_id = :collection AND key = :key', {
        collection,
        key,
      });
      this.bar(collection, key);
    });
  }

  /** False once the collection is empty. */
  removeSome(collection: number, limit: number): boolean {
    const some = 'SELECT id FROM posts WHERE collection_id = :collection LIMIT :limit';
    return this.#database.run(`DELETE FROM posts WHERE id IN (${some})`, { collection, limit }) > 0;
  }

  /** Notes a key, or another name of a post, as removed. */
  bar(collection: number, name: string): void {
    const sql = 'INSERT OR IGNORE INTO removed_posts VALUES (:collection, :key)';
    this.#database.run(sql, { collection, key: tombstone(name) });
  }

  isBarredAnywhere(name: string): boolean {
    const sql =
      'SELECT 1 FROM removed_posts WHERE collection_id IN (SELECT id FROM collections) AND key = :key';
    return this.#database.row(sql, { key: tombstone(name) }) !== undefined;
  }

  wasRemoved(collection: number, key: string): boolean {
    const sql = 'SELECT 1 FROM removed_posts WHERE collection_id = :collection AND key = :key';
    return this.#database.row(sql, { collection, key: tombstone(key) }) !== undefined;
  }
}
