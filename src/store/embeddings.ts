import type { Database } from './database.ts';
import type { PostText } from './posts.ts';

/** What a search knows a post by. */
export interface Embedding {
  embedder: string;
  vector: Float32Array;
  terms: Uint32Array;
}

export type Indexed = Omit<Embedding, 'embedder'> & { id: number; key: string; createdAt: number | null };

export type Unembedded = PostText & { id: number };

interface ChangedRow extends Omit<Indexed, 'vector' | 'terms'> {
  revision: number;
  vector: ArrayBuffer | null;
  terms: ArrayBuffer | null;
}

/** As three ranges of the index, which "IS NOT" would not use. New text comes first. */
const NOT_BY_EMBEDDER = ['embedder IS NULL', 'embedder < :embedder', 'embedder > :embedder'];

/** The posts' vectors and words, and the changes to them that another process can follow. */
export class Embeddings {
  constructor(private readonly database: Database) {}

  /** Posts with new text, or with a vector that `embedder` did not make. */
  missing(embedder: string, limit: number, collection: number | null = null): Unembedded[] {
    const ranges = NOT_BY_EMBEDDER.map(
      (range) => `SELECT id, title, prose, code FROM posts INDEXED BY posts_by_embedder
        WHERE ${range} AND (:collection IS NULL OR collection_id = :collection)`,
    );
    return this.database.rows(`${ranges.join(' UNION ALL ')} LIMIT :limit`, { embedder, limit, collection });
  }

  /** Does nothing if the post has changed since it was read. */
  set({ id, title, prose, code }: Unembedded, { embedder, vector, terms }: Embedding): void {
    this.database.run(
      `UPDATE posts SET embedder = :embedder, vector = :vector, terms = :terms
       WHERE id = :id AND title = :title AND prose = :prose AND code = :code`,
      { id, title, prose, code, embedder, vector: bytesOf(vector), terms: bytesOf(terms) },
    );
  }

  /** The post is then neither found nor embedded again, until its text or the embedder changes. */
  leaveOut(id: number, embedder: string): void {
    this.database.run('UPDATE posts SET embedder = :embedder, vector = NULL, terms = NULL WHERE id = :id', {
      id,
      embedder,
    });
  }

  /** Oldest change first. A post that `embedder` has not embedded comes without `indexed`. */
  changedSince(collection: number, revision: number, embedder: string, limit: number) {
    return this.database
      .rows<ChangedRow>(
        `SELECT id, key, created_at AS createdAt, revision, iif(embedder = :embedder, vector, NULL) AS vector, terms
         FROM posts WHERE collection_id = :collection AND revision > :revision ORDER BY revision LIMIT :limit`,
        { collection, revision, embedder, limit },
      )
      .map(({ id, key, createdAt, revision, vector, terms }) => ({
        id,
        revision,
        indexed: vector && {
          id,
          key,
          createdAt,
          vector: new Float32Array(vector),
          terms: terms ? new Uint32Array(terms) : new Uint32Array(),
        },
      }));
  }

  removedSince(collection: number, revision: number): { id: number; revision: number }[] {
    return this.database.rows(
      `SELECT post_id AS id, revision FROM removals
       WHERE collection_id = :collection AND revision > :revision ORDER BY revision`,
      { collection, revision },
    );
  }
}

const bytesOf = (array: Float32Array | Uint32Array) => Buffer.from(array.slice().buffer);
