import { stripVTControlCharacters } from 'node:util';
import { InputError } from './content.ts';

/** Sixteen times the largest body that GitHub accepts. */
export const MAX_POST_LENGTH = 1_048_576;

export function postTooLong(): InputError {
  return new InputError(`The post is longer than ${MAX_POST_LENGTH.toLocaleString('en')} characters.`);
}

/** Refuses what cannot be a post, and undoes the differences between editors and terminals. */
export function cleanText(text: string): string {
  if (text.length > MAX_POST_LENGTH) throw postTooLong();
  return stripVTControlCharacters(text)
    .replace(/[\uFEFF\0]/g, '')
    .replace(/\r\n?/g, '\n');
}
