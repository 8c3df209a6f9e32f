import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { MAX_POST_LENGTH, postTooLong } from '../post/clean-text.ts';
import { InputError } from '../post/content.ts';
import { readBytes } from '../post/file.ts';

/** No character takes more than four bytes. */
const MAX_BYTES = 4 * MAX_POST_LENGTH;
/** Text in a legacy encoding has a few undecodable bytes; a picture or an archive has many. */
const MAX_UNDECODABLE = 0.1;

/** The text of a file, or of stdin for "-". */
export async function readPost(file: string): Promise<string> {
  if (file === '-' && process.stdin.isTTY) console.error('Paste the post, then press Ctrl-D.');
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of readBytes(file)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_BYTES) break;
  }
  const text = legacyHookDecode(Buffer.concat(chunks));
  if (text.includes('\0') || text.split('\uFFFD').length - 1 > MAX_UNDECODABLE * text.length) {
    throw new InputError(
      `${file === '-' ? 'The input' : file} is binary, or text in another encoding than UTF-8 or UTF-16.`,
    );
  }
  if (size > MAX_BYTES) throw postTooLong();
  return text;
}
