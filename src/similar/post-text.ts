import { type Content, InputError, orInputError } from '../post/content.ts';
import { oneLine } from '../post/one-line.ts';
import type { PostText } from '../store/posts.ts';

/** Past this, a post is a log, and more of it only blurs a search. */
const MAX_STORED = 10_000;
/** More than the embedder reads. */
const MAX_EMBEDDED = 2000;
const MAX_TITLE = 300;

/** The form in which a post is stored, and in which it is searched for. */
export function toPostText(title: string, { prose, code }: Content): PostText {
  return {
    title: cut(oneLine(title), MAX_TITLE),
    prose: cut(prose, MAX_STORED),
    code: cut(code.join('\n\n'), MAX_STORED),
  };
}

/** A post whose body cannot be read can still be found by its title. */
export function readableContent(read: () => Content): Content {
  const content = orInputError(read);
  return content instanceof InputError ? { prose: '', code: [] } : content;
}

export function textToEmbed({ title, prose, code }: PostText): string {
  return cut([title, prose, code].filter(Boolean).join('\n'), MAX_EMBEDDED);
}

/** Leaves no NUL and no half of a surrogate pair, which the store would not give back as they were. */
function cut(text: string, length: number): string {
  return text.slice(0, length).replace(/[\0\p{Cs}]/gu, '');
}
