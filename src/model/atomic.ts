import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

const ABANDONED_MS = 10 * 60_000;

/**
 * Makes the file or folder `path` unless it is there. `fill` writes a draft that takes the name only
 * when whole, so neither an interrupted run nor two at once leave half of one.
 */
export async function createAtomically(path: string, fill: (draft: string) => Promise<void>): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await removeAbandonedDrafts(path);
  if (existsSync(path)) return;
  const draft = `${path}.draft-${randomUUID()}`;
  try {
    await fill(draft);
    await rename(draft, path);
  } catch (error) {
    if (!existsSync(path)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

async function removeAbandonedDrafts(path: string): Promise<void> {
  for (const name of await readdir(dirname(path))) {
    if (!name.startsWith(`${basename(path)}.draft-`)) continue;
    const draft = join(dirname(path), name);
    const written = (await stat(draft).catch(() => undefined))?.mtimeMs ?? 0;
    if (Date.now() - written > ABANDONED_MS) await rm(draft, { recursive: true, force: true });
  }
}
