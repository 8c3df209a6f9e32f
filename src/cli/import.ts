import { InputError } from '../post/content.ts';
import { readRows } from '../post/rows.ts';
import { isStackDump, readStackDump } from '../post/stack-dump.ts';
import { type ExportedPost, exportedPost } from '../similar/exported-post.ts';
import { type ImportCounts, importRows } from '../similar/import-rows.ts';
import { openStore } from '../store/store.ts';
import { openEmbedder } from './embedder.ts';
import { StatusLine } from './status-line.ts';
import { storeLocation } from './store-location.ts';

interface ImportOptions {
  collection: string;
  /** The host that a dump is from. */
  site?: string;
}

export async function importPosts(file: string, options: ImportOptions): Promise<void> {
  const name = options.collection.trim();
  // TITLESMITH_PUBLIC_COLLECTIONS is a list with commas.
  if (!/^[^,\p{Cc}]+$/u.test(name)) throw new InputError('A collection needs a name, without commas.');
  if (isStackDump(file) && !options.site)
    throw new InputError(
      'A dump does not say where it is from; add --site, such as --site stackoverflow.com.',
    );
  if (options.site && !isStackDump(file)) throw new InputError("--site is only for a dump's Posts.xml.");
  const rows = options.site ? dumpRows(file, options.site) : readRows(file, exportedPost);

  const store = openStore(storeLocation());
  const status = new StatusLine();
  let counts: ImportCounts | undefined;
  try {
    for await (counts of importRows(store, await openEmbedder(), name, rows)) status.show(describe(counts));
  } finally {
    status.clear();
    store.close();
  }
  if (!counts || counts.added + counts.changed + counts.unchanged === 0) {
    if (options.site) throw new InputError(`${file} has no questions; import the dump's Posts.xml.`);
    throw new InputError(
      `${file} has no row with a title and "repo" and "number", a Stack Overflow "id" or a "url".`,
    );
  }
  console.log(`Imported into ${name}: ${describe(counts)}.`);
}

async function* dumpRows(file: string, site: string): AsyncGenerator<ExportedPost> {
  for await (const { id, ownerId, title = null, html, created, state } of readStackDump(file)) {
    const url = id && `https://${site}/q/${encodeURIComponent(id)}`;
    yield { url, authorId: ownerId && `${site}:${ownerId}`, title, html, created, state };
  }
}

function describe({ added, changed, unchanged, skipped }: ImportCounts): string {
  const rest = skipped > 0 ? `, ${skipped} skipped for lack of a title or a link` : '';
  return `${added} added, ${changed} changed, ${unchanged} unchanged${rest}`;
}
