import { join } from 'node:path';
import envPaths from 'env-paths';
import type { StoreLocation } from '../store/store.ts';
import { dataFolder } from './folders.ts';

/** The key file is kept outside the data folder, so that a copy of that folder cannot be read. */
export function storeLocation(): StoreLocation {
  const { TITLESMITH_KEY, TITLESMITH_KEY_FILE } = process.env;
  return {
    path: join(dataFolder(), 'store.db'),
    key: TITLESMITH_KEY,
    keyFile: TITLESMITH_KEY_FILE || join(envPaths('titlesmith', { suffix: '' }).config, 'store.key'),
  };
}
