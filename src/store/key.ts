import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

export function readKeyFile(path: string): string {
  const key = readFileSync(path, 'utf8').trim();
  // SQLite would take an empty key to mean no encryption.
  if (!key) throw new Error(`The key file ${path} is empty; restore it or set TITLESMITH_KEY.`);
  return key;
}

/** Never replaces a file, and never leaves half of one: two processes may start at once. */
export function createKeyFile(path: string): void {
  const draft = `${path}.${randomUUID()}`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(draft, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600, flush: true });
    linkSync(draft, path);
  } catch (error) {
    if (existsSync(path)) return;
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(
      `Cannot create the key file ${path} (${code}); set TITLESMITH_KEY or TITLESMITH_KEY_FILE.`,
    );
  } finally {
    if (existsSync(draft)) rmSync(draft);
  }
}
