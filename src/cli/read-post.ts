import { MAX_POST_LENGTH, postTooLong } from '../post/clean-text.ts';
import { InputError } from '../post/content.ts';
import { readText } from '../post/file.ts';

/** Text in a legacy encoding has a few undecodable bytes; a picture or an archive has many. */
const MAX_UNDECODABLE = 0.1;

/** The text of a file, or of stdin for "-". */
export async function readPost(file: string): Promise<string> {
  if (file === '-' && process.stdin.isTTY) console.error('Paste the post, then press Ctrl-D.');
  let text = '';
  for await (const chunk of readText(file)) {
    text += chunk;
    if (text.length > MAX_POST_LENGTH) break;
  }
  if (text.includes('\0') || text.split('\uFFFD').length - 1 > MAX_UNDECODABLE * text.length) {
    throw new InputError(
      `${file === '-' ? 'The input' : file} is binary, or text in another encoding than UTF-8 or UTF-16.`,
    );
  }
  if (text.length > MAX_POST_LENGTH) throw postTooLong();
  return text;
}
