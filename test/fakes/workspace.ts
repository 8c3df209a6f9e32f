import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Bot, type BotOptions } from '../../src/bot/bot.ts';
import type { ExportedPost } from '../../src/similar/exported-post.ts';
import { importRows } from '../../src/similar/import-rows.ts';
import { openStore, type Store, type StoreLocation } from '../../src/store/store.ts';
import { FakeInference, wordVector } from './inference.ts';

/** Where a store may be made; it goes when the test ends. */
export function newLocation(): StoreLocation {
  const folder = mkdtempSync(join(tmpdir(), 'titlesmith-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return { path: join(folder, 'data', 'store.db'), keyFile: join(folder, 'config', 'store.key') };
}

export function newStore(location = newLocation()): Store {
  const store = openStore(location);
  onTestFinished(() => store.close());
  return store;
}

/** A real bot on a real store, with fake models and a log that can be read. */
export function newBot(options: Partial<Omit<BotOptions, 'inference' | 'log'>> = {}) {
  const store = options.store ?? newStore();
  const inference = new FakeInference();
  const logged: Record<string, unknown>[] = [];
  const write = (fields: object, message: string) => void logged.push({ ...fields, message });
  const log = { info: write, warn: write, error: write };
  const bot = new Bot({
    store,
    inference,
    log,
    mode: 'helpful',
    publicCollections: [],
    linkedCollections: [],
    allowed: [],
    userLimit: 1000,
    tenantLimit: 1000,
    firstRetryMs: 0,
    ...options,
  });
  onTestFinished(() => bot.stop());
  return { bot, store, inference, log, logged };
}

export const wordEmbedder = { name: 'words', embed: async (texts: string[]) => texts.map(wordVector) };

/** Imports rows, and returns the final counts. */
export async function fill(
  store: Store,
  collection: string,
  rows: Iterable<ExportedPost> | AsyncIterable<ExportedPost>,
  embedder = wordEmbedder,
) {
  let last: unknown;
  for await (const counts of importRows(store, embedder, collection, rows)) last = counts;
  return last;
}
