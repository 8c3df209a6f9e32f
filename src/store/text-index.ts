import type { Database } from './database.ts';

const PAGES_A_STEP = 50;

/**
 * Upkeep of the FTS5 index. Its own secure deletion is slow, and leaves a word that begins a page in the index's
 * directory. Marking rows as deleted and then rewriting the index does neither.
 */
export class TextIndex {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** The words of posts that `work` removes stay in the file until `rewriteSome` is through. */
  deferringDeletes<Result>(work: () => Result): Result {
    return this.#database.transaction(() => {
      this.#command('secure-delete', 0);
      const result = work();
      this.#command('secure-delete', 1);
      return result;
    });
  }

  /** False once there is nothing left to do. */
  rewriteSome(isFirst: boolean): boolean {
    const before = this.#changes();
    // A negative count starts a merge of all segments, and a positive one goes on with it.
    this.#command('merge', isFirst ? -PAGES_A_STEP : PAGES_A_STEP);
    return this.#changes() - before > 1;
  }

  #command(name: string, value: number): void {
    this.#database.exec(`INSERT INTO post_words (post_words, rank) VALUES ('${name}', ${value})`);
  }

  #changes(): number {
    return this.#database.row<{ count: number }>('SELECT total_changes() AS count')!.count;
  }
}
