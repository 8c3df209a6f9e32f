import { stripVTControlCharacters } from 'node:util';
import { InputError } from './content.ts';

/** Sixteen times the largest body that GitHub accepts. */
export const MAX_POST_LENGTH = 1_048_576;
/** More than a GitHub body can have. Each line costs the parser time, on the loop that answers events. */
const MAX_LINES = 70_000;

export function postTooLong(): InputError {
  return new InputError(`The post is longer than ${MAX_POST_LENGTH.toLocaleString('en')} characters.`);
}

/** Refuses what cannot be a post, and undoes the differences between editors and terminals. */
export function cleanText(text: string): string {
  if (text.length > MAX_POST_LENGTH) throw postTooLong();
  const clean = stripVTControlCharacters(text)
    .replace(/[\uFEFF\0]/g, '')
    .replace(/\r\n?/g, '\n');
  if (clean.split('\n', MAX_LINES + 1).length > MAX_LINES)
    throw new InputError(`The post has more than ${MAX_LINES.toLocaleString('en')} lines.`);
  return clean;
}
