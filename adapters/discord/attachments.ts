import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import pRetry from 'p-retry';
import { MAX_POST_LENGTH } from '../../src/post/clean-text.ts';
import type { Post } from '../../src/post/post.ts';

const TIMEOUT_MS = 10_000;
/** Not "video/": that is what a TypeScript file is taken for. */
const NEVER_TEXT = /^(?:image|audio)\//;

export const NOT_DOWNLOADED = 'I could not download the attachment; please try again.';

export interface Attachment {
  filename: string;
  size: number;
  url: string;
  content_type?: string | null | undefined;
}

/** The text files among a message's attachments, and why the last of the others was left out. */
export async function readAttachments(
  attachments: Attachment[],
): Promise<Pick<Post, 'files'> & { problem?: string }> {
  const files: NonNullable<Post['files']> = [];
  let problem: string | undefined;
  let room = MAX_POST_LENGTH;
  for (const { filename: name, size, url, content_type: type } of attachments) {
    const isTooLarge = size > room;
    const bytes = isTooLarge || NEVER_TEXT.test(type ?? '') ? undefined : await download(url);
    const text = bytes && legacyHookDecode(bytes);
    if (typeof text === 'string' && !text.includes('\0')) {
      files.push({ name, text });
      room -= size;
    } else if (bytes === null) return { files, problem: NOT_DOWNLOADED };
    else if (isTooLarge && !NEVER_TEXT.test(type ?? ''))
      problem = 'I read attachments of up to 1 MiB; please send the part that matters.';
    else
      problem = 'I can read text and source files, but not pictures or other files; please paste the text.';
  }
  return { files, ...(problem && { problem }) };
}

/** Null on a failure, whose message would hold the signed URL. */
function download(url: string): Promise<Uint8Array | null> {
  return pRetry(
    async () => {
      const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
      if (!response.ok) throw new Error('refused');
      return new Uint8Array(await response.arrayBuffer());
    },
    { retries: 1, minTimeout: 200 },
  ).catch(() => null);
}
