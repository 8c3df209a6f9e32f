import { specificWords } from './words.ts';

const REQUEST_WORDS = new Set(
  `above better check code duplicate duplicates find give good ideas look make message name post posts related
  similar snippet suggest suggestions take thread titles`.split(/\s+/),
);

/** What a post says, with markup and template boilerplate gone. */
export interface Content {
  /** One paragraph a line. */
  prose: string;
  /** Code blocks, logs and stack traces, in their order. */
  code: string[];
}

/** Questions and issues are titled in different styles. */
export type PostKind = 'question' | 'issue';

/** The input is at fault. The message is one sentence, fit to show to the post's author. */
export class InputError extends Error {
  override name = 'InputError';
}

/** Returns an InputError instead of throwing it. */
export function orInputError<Value>(make: () => Value): Value | InputError {
  try {
    return make();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

export function isEmpty(content: Content): boolean {
  return !/[\p{L}\p{N}]/u.test(content.prose) && content.code.length === 0;
}

/** Whether a request only points at another post, as "a title for this, please" does. */
export function isPointer({ prose, code }: Content): boolean {
  return code.length === 0 && specificWords(prose).filter((word) => !REQUEST_WORDS.has(word)).length < 2;
}

export function wholeText({ prose, code }: Content): string {
  return [prose, ...code].join('\n');
}

export function requireContent(content: Content): Content {
  if (isEmpty(content)) throw new InputError('The post has no text or code to make a title from.');
  return content;
}

/** The M3NSCT5 paper's task: a title from the code alone. */
export function codeOnly({ code }: Content): Content {
  if (code.length === 0) throw new InputError('The post has no code to make a title from.');
  return { prose: '', code };
}
