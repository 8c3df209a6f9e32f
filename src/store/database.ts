import Libsql from 'libsql';

type Value = string | number | Buffer | null;
type Parameters = Record<string, Value>;

/** How long a write waits for another process's, such as an import's. */
const BUSY_TIMEOUT_MS = 5000;

/** An encrypted SQLite file. Hides the ways in which libsql differs from what its types say. */
export class Database {
  #open: Libsql.Database | undefined;
  readonly #statements = new Map<string, Libsql.Statement<[Parameters]>>();

  /** Throws an error with the code SQLITE_NOTADB if the key is wrong. */
  constructor(path: string, key: string | undefined) {
    // The cipher is part of the file format, so it is not left to libsql's default.
    const options = { encryptionCipher: 'aes256cbc', encryptionKey: key, timeout: BUSY_TIMEOUT_MS };
    this.#open = new Libsql(path, options);
    try {
      this.exec(`
        PRAGMA journal_mode = WAL;
        PRAGMA synchronous = FULL;
        PRAGMA foreign_keys = ON;
        PRAGMA secure_delete = ON;
        PRAGMA temp_store = MEMORY;
      `);
    } catch (error) {
      this.#connection.close();
      throw error;
    }
  }

  exec(sql: string): void {
    this.#connection.exec(sql);
  }

  /** Blobs come back as ArrayBuffers. */
  rows<Row>(sql: string, parameters: Parameters = {}): Row[] {
    return this.#prepare(sql).all(parameters) as Row[];
  }

  row<Row>(sql: string, parameters: Parameters = {}): Row | undefined {
    return this.rows<Row>(sql, parameters)[0];
  }

  /** Returns the number of rows changed. */
  run(sql: string, parameters: Parameters = {}): number {
    return this.#prepare(sql).run(parameters).changes;
  }

  /** Inside another transaction, `work` becomes part of that one. */
  transaction<Result>(work: () => Result): Result {
    return this.#connection.inTransaction ? work() : this.#connection.transaction(work).immediate();
  }

  close(): void {
    // libsql only really closes once its statements are collected, so it would leave the log unmerged.
    this.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    this.#statements.clear();
    this.#connection.close();
    this.#open = undefined;
  }

  /** On a closed one, libsql would abort the whole process. */
  get #connection(): Libsql.Database {
    if (!this.#open) throw new Error('The store is closed.');
    return this.#open;
  }

  #prepare(sql: string): Libsql.Statement<[Parameters]> {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare<[Parameters]>(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}
