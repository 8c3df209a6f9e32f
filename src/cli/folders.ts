import { readdirSync, statSync } from 'node:fs';
import { access, constants, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import envPaths from 'env-paths';

const paths = envPaths('titlesmith', { suffix: '' });

/** Holds the store and whatever else cannot be fetched again. */
export function dataFolder(): string {
  return process.env.TITLESMITH_DATA || paths.data;
}

/** Holds downloads and built graphs; deleting it loses nothing. */
export function cacheFolder(): string {
  const { TITLESMITH_CACHE, TITLESMITH_DATA } = process.env;
  return TITLESMITH_CACHE || (TITLESMITH_DATA ? join(TITLESMITH_DATA, 'cache') : paths.cache);
}

/** Output never replaces what is there. */
export function requireEmptyFolder(folder: string): void {
  const found = statSync(folder, { throwIfNoEntry: false });
  if (found && !found.isDirectory()) throw new Error(`${folder} is a file; choose a folder.`);
  if (found && readdirSync(folder).length > 0)
    throw new Error(`${folder} is not empty; choose another folder.`);
}

/** Before long work, so that its result has a place. */
export async function makeEmptyFolder(folder: string): Promise<void> {
  requireEmptyFolder(folder);
  await mkdir(folder, { recursive: true })
    .then(() => access(folder, constants.W_OK))
    .catch(() => {
      throw new Error(`Cannot write to ${folder}; choose another folder.`);
    });
}
