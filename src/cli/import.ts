import { InputError } from '../post/content.ts';
import { readRows } from '../post/rows.ts';
import { exportedPost } from '../similar/exported-post.ts';
import { type ImportCounts, importRows } from '../similar/import-rows.ts';
import { openStore } from '../store/store.ts';
import { openEmbedder } from './embedder.ts';
import { storeLocation } from './store-location.ts';

/** A terminal's line is rewritten after each batch; a log gets a line this often. */
const LOGGED_PROGRESS_MS = 5000;

export async function importPosts(file: string, options: { collection: string }): Promise<void> {
  const name = options.collection.trim();
  // TITLESMITH_PUBLIC_COLLECTIONS is a list with commas.
  if (!/^[^,\p{Cc}]+$/u.test(name)) throw new InputError('A collection needs a name, without commas.');

  const store = openStore(storeLocation());
  const { stderr } = process;
  let counts: ImportCounts | undefined;
  let loggedAt = 0;
  try {
    for await (counts of importRows(store, await openEmbedder(), name, readRows(file, exportedPost))) {
      if (stderr.isTTY) {
        stderr.write(`\r${describe(counts)}`);
      } else if (Date.now() - loggedAt >= LOGGED_PROGRESS_MS) {
        stderr.write(`${describe(counts)}\n`);
        loggedAt = Date.now();
      }
    }
  } finally {
    if (stderr.isTTY && counts) stderr.write('\r\x1b[K');
    store.close();
  }
  if (!counts || counts.added + counts.changed + counts.unchanged === 0) {
    throw new InputError(
      `${file} has no row with a title and "repo" and "number", a Stack Overflow "id" or a "url".`,
    );
  }
  console.log(`Imported into ${name}: ${describe(counts)}.`);
}

function describe({ added, changed, unchanged, skipped }: ImportCounts): string {
  const rest = skipped > 0 ? `, ${skipped} skipped for lack of a title or a link` : '';
  return `${added} added, ${changed} changed, ${unchanged} unchanged${rest}`;
}
