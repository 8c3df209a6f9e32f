import { createWriteStream } from 'node:fs';
import { basename, join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createAtomically } from '../model/atomic.ts';
import { type PostRow, postRow } from '../post/post-row.ts';
import { readRows } from '../post/rows.ts';
import { isStackDump, readStackDump } from '../post/stack-dump.ts';
import { fingerprint } from '../training/fingerprint.ts';
import { repoRows } from './repo-rows.ts';

const REPORT_EVERY = 250_000;

/** The rows of a source. A tracker is copied into `copies` first, so that a resumed run sees the same issues. */
export async function* trainingRows(name: string, copies: string): AsyncGenerator<PostRow> {
  const issues = repoRows(name);
  const path = issues ? join(copies, `${fingerprint([name])}.jsonl`) : name;
  if (issues) {
    await createAtomically(path, (draft) =>
      pipeline(
        Readable.from(issues).map((issue) => `${JSON.stringify(issue)}\n`),
        createWriteStream(draft, { mode: 0o600 }),
      ),
    );
  }
  let count = 0;
  for await (const row of isStackDump(path) ? readStackDump(path) : readRows(path, postRow)) {
    if (++count % REPORT_EVERY === 0) console.error(`${basename(name)}: read ${count} posts`);
    yield row;
  }
}
