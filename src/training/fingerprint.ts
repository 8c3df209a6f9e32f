import { createHash } from 'node:crypto';

/** It names folders in the cache, and decides a corpus's splits, so it must stay as it is. */
export function fingerprint(texts: Iterable<string>): string {
  const hash = createHash('sha256');
  for (const text of texts) hash.update(text);
  return hash.digest('hex').slice(0, 16);
}
