import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import Libsql from 'libsql';

/**
 * Claims a store's ledger for this process; two would answer each post twice. It is SQLite's lock on a file of its own,
 * which the system frees even after a kill. Keep the result for as long as the lock is needed.
 */
export function claimLedger(storePath: string): { release(): void } {
  mkdirSync(dirname(storePath), { recursive: true, mode: 0o700 });
  const file = new Libsql(`${storePath}.lock`, { timeout: 0 });
  try {
    file.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    if ((error as { code?: string }).code !== 'SQLITE_BUSY') throw error;
    throw new Error(
      `Another "titlesmith serve" is using ${dirname(storePath)}; stop it, or set TITLESMITH_DATA.`,
    );
  }
  return { release: () => file.close() };
}
