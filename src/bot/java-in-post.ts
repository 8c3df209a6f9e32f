import { InputError } from '../post/content.ts';
import { isOtherLanguage, JAVA_ONLY } from '../post/java-file.ts';
import type { Post } from '../post/post.ts';
import { readPost } from './read-post.ts';

const FENCE = /```|^ *~~~/m;
const TAGGED_BLOCK = /(```|~~~)([\w+#]+)[ \t]*\r?\n.*?(?:\1|$)/gs;

/** The texts in a post that may be Java. */
export function javaIn({
  body: all,
  markup,
  files: attached = [],
}: Pick<Post, 'body' | 'markup' | 'files'>): string[] {
  const files = attached.filter(({ name }) => !isOtherLanguage(name));
  const body = all.replace(TAGGED_BLOCK, (block, _, tag) => (isOtherLanguage(`.${tag}`) ? '' : block));
  // Each whole text comes first: in unfenced code, a comment can look like prose and cut a class in two.
  const whole = [body, ...files.map(({ text }) => text)].filter(
    (text) => text.includes('(') && !FENCE.test(text),
  );
  const spans = FENCE.test(body)
    ? []
    : body.split('`').filter((part, i) => i % 2 === 1 && part.includes('{'));
  const texts = [...new Set([...whole, ...spans, ...readPost({ body, markup, files }).code])];
  if (texts.length > 0) return texts;
  if (body !== all || files.length < attached.length) throw new InputError(JAVA_ONLY);
  throw new InputError('I summarise Java methods, and found no code. Send a whole method or class.');
}
