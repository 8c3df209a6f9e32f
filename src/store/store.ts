import { existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { Collections } from './collections.ts';
import { Database } from './database.ts';
import { Embeddings } from './embeddings.ts';
import { createKeyFile, readKeyFile } from './key.ts';
import { Ledger } from './ledger.ts';
import { FORMAT, formatOf, migrate } from './migrations.ts';
import { Notes } from './notes.ts';
import { Posts } from './posts.ts';

export interface StoreLocation {
  path: string;
  /** Takes the place of `keyFile`. */
  key?: string | undefined;
  /** Made along with the first store, if it is not there. */
  keyFile: string;
}

export interface Store {
  collections: Collections;
  posts: Posts;
  embeddings: Embeddings;
  ledger: Ledger;
  notes: Notes;
  transaction<Result>(work: () => Result): Result;
  /** Writes a consistent copy, under the same key, while others go on writing. */
  copyTo(path: string): void;
  isIntact(): boolean;
  close(): void;
}

export function storeExists({ path }: StoreLocation): boolean {
  return existsSync(path) && statSync(path).size > 0;
}

/** Opens the store, creating or upgrading it as needed. */
export function openStore(location: StoreLocation): Store {
  const database = connect(location);
  const format = formatOf(database);
  if (format > FORMAT) {
    database.close();
    throw new Error(
      `The store ${location.path} has format ${format} and this Titlesmith reads up to ${FORMAT}; upgrade Titlesmith.`,
    );
  }
  return storeOn(database);
}

/** An empty store that never touches the disk. */
export function openMemoryStore(): Store {
  return storeOn(new Database(':memory:', undefined));
}

function storeOn(database: Database): Store {
  migrate(database);
  return {
    collections: new Collections(database),
    posts: new Posts(database),
    embeddings: new Embeddings(database),
    ledger: new Ledger(database),
    notes: new Notes(database),
    transaction: (work) => database.transaction(work),
    copyTo: (path) => void database.run('VACUUM INTO :path', { path }),
    isIntact: () => database.row<{ quick_check: string }>('PRAGMA quick_check(1)')?.quick_check === 'ok',
    close: () => database.close(),
  };
}

function connect(location: StoreLocation): Database {
  const { path, keyFile } = location;
  const key = findKey(location);
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    return new Database(path, key);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== 'SQLITE_NOTADB') throw new Error(`Cannot open the store ${path}: ${message}.`);
    const source = location.key ? 'TITLESMITH_KEY' : keyFile;
    throw new Error(`The key in ${source} does not open ${path}; use the key that the store was made with.`);
  }
}

function findKey(location: StoreLocation): string {
  const { path, key, keyFile } = location;
  if (key) return key;
  // In this order, since another process that makes the store makes the key first.
  const exists = storeExists(location);
  if (!existsSync(keyFile)) {
    if (exists) throw new Error(`The key to ${path} is missing; restore ${keyFile} or set TITLESMITH_KEY.`);
    createKeyFile(keyFile);
  }
  return readKeyFile(keyFile);
}
