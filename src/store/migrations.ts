import type { Database } from './database.ts';

/** Entry N takes a store from format N to N + 1. Stores depend on these: add entries, never edit one. */
const MIGRATIONS = [
  `
  CREATE TABLE collections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    -- Both are null for an import, until a repository of that name sends an event.
    place_id TEXT UNIQUE,
    tenant TEXT,
    -- Rises with every change to its vectors, so that another process can notice.
    revision INTEGER NOT NULL DEFAULT 0
  ) STRICT;

  CREATE TABLE posts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    key TEXT NOT NULL,
    url TEXT NOT NULL,
    author_id TEXT,
    state TEXT,
    created_at INTEGER,
    updated_at INTEGER NOT NULL,
    -- The collection's revision when the vector last changed.
    revision INTEGER NOT NULL DEFAULT 0,
    -- Both are null until the present text is embedded. The vector is little-endian float32.
    embedder TEXT,
    vector BLOB,
    title TEXT NOT NULL,
    prose TEXT NOT NULL,
    code TEXT NOT NULL,
    UNIQUE (collection_id, key)
  ) STRICT;
  CREATE INDEX posts_by_revision ON posts (collection_id, revision);
  CREATE INDEX posts_by_embedder ON posts (embedder);

  -- Keeps a late event or an old export from bringing a deleted post back.
  CREATE TABLE removed_posts (
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    key TEXT NOT NULL,
    PRIMARY KEY (collection_id, key)
  ) STRICT, WITHOUT ROWID;

  CREATE VIRTUAL TABLE post_words USING fts5 (
    title, prose, code, content = posts, content_rowid = id, tokenize = 'porter unicode61'
  );
  INSERT INTO post_words (post_words, rank) VALUES ('secure-delete', 1);

  CREATE TRIGGER post_added AFTER INSERT ON posts BEGIN
    INSERT INTO post_words (rowid, title, prose, code) VALUES (new.id, new.title, new.prose, new.code);
    UPDATE collections SET revision = revision + 1 WHERE id = new.collection_id;
    UPDATE posts SET revision = (SELECT revision FROM collections WHERE id = new.collection_id)
      WHERE id = new.id;
  END;
  CREATE TRIGGER post_text_changed AFTER UPDATE OF title, prose, code ON posts BEGIN
    INSERT INTO post_words (post_words, rowid, title, prose, code)
      VALUES ('delete', old.id, old.title, old.prose, old.code);
    INSERT INTO post_words (rowid, title, prose, code) VALUES (new.id, new.title, new.prose, new.code);
  END;
  CREATE TRIGGER post_vector_changed AFTER UPDATE OF embedder, vector ON posts BEGIN
    UPDATE collections SET revision = revision + 1 WHERE id = new.collection_id;
    UPDATE posts SET revision = (SELECT revision FROM collections WHERE id = new.collection_id)
      WHERE id = new.id;
  END;
  CREATE TRIGGER post_removed AFTER DELETE ON posts BEGIN
    INSERT INTO post_words (post_words, rowid, title, prose, code)
      VALUES ('delete', old.id, old.title, old.prose, old.code);
    UPDATE collections SET revision = revision + 1 WHERE id = old.collection_id;
  END;

  CREATE TABLE ledger (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    platform TEXT NOT NULL,
    post_id TEXT NOT NULL,
    collection_id INTEGER REFERENCES collections ON DELETE SET NULL,
    author_id TEXT,
    -- waiting, sending; then answered, silent, withdrawn or failed.
    state TEXT NOT NULL,
    failures INTEGER NOT NULL DEFAULT 0,
    -- JSON. The address stays, so that the reply can be found again; the post goes when the row is finished.
    address TEXT,
    post TEXT,
    reply_id TEXT,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    UNIQUE (platform, post_id)
  ) STRICT;
  CREATE INDEX ledger_unfinished ON ledger (platform) WHERE post IS NOT NULL;
  CREATE INDEX ledger_by_collection ON ledger (collection_id);
  `,
  // As the place's last event said. An import's is 0: only the operator knows what that holds.
  'ALTER TABLE collections ADD COLUMN is_private INTEGER NOT NULL DEFAULT 0;',
  `
  DROP TRIGGER post_added;
  DROP TRIGGER post_text_changed;
  DROP TRIGGER post_removed;
  DROP TABLE post_words;

  -- Little-endian uint32s: see src/similar/terms.ts. They are set along with the vector.
  ALTER TABLE posts ADD COLUMN terms BLOB;
  DROP INDEX posts_by_embedder;
  CREATE INDEX posts_by_embedder ON posts (embedder, collection_id);

  -- Tells a process that holds the collection in memory which posts to drop.
  CREATE TABLE removals (
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    revision INTEGER NOT NULL,
    post_id INTEGER NOT NULL,
    PRIMARY KEY (collection_id, revision)
  ) STRICT, WITHOUT ROWID;
  CREATE TRIGGER post_removed AFTER DELETE ON posts BEGIN
    UPDATE collections SET revision = revision + 1 WHERE id = old.collection_id;
    INSERT INTO removals SELECT id, revision, old.id FROM collections WHERE id = old.collection_id;
  END;
  `,
  `
  -- A row whose post is edited becomes unfinished again, with a higher version. A state may also be "dismissed".
  ALTER TABLE ledger ADD COLUMN version INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE ledger ADD COLUMN tenant TEXT;
  -- JSON: titles that the reply does not show, kept for a while for someone who wants more.
  ALTER TABLE ledger ADD COLUMN spare_titles TEXT;
  UPDATE ledger SET tenant = 'discord:' || (address ->> '$.guild') WHERE address ->> '$.guild' != '';
  CREATE INDEX ledger_by_tenant ON ledger (tenant);
  CREATE INDEX ledger_by_author ON ledger (author_id);
  CREATE INDEX ledger_with_titles ON ledger (platform) WHERE spare_titles IS NOT NULL;
  CREATE INDEX posts_by_author ON posts (author_id);

  CREATE TABLE notes (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL,
    tenant TEXT,
    collection_id INTEGER REFERENCES collections ON DELETE CASCADE
  ) STRICT;
  `,
];

export const FORMAT = MIGRATIONS.length;

export function formatOf(database: Database): number {
  return database.row<{ user_version: number }>('PRAGMA user_version')!.user_version;
}

/** Brings an older store up to date, wholly or not at all. */
export function migrate(database: Database): void {
  if (formatOf(database) >= FORMAT) return;
  database.transaction(() => {
    // Read again under the lock: another process may have been first.
    for (let format = formatOf(database); format < FORMAT; format++) {
      database.exec(`${MIGRATIONS[format]} PRAGMA user_version = ${format + 1};`);
    }
  });
}
