import { InputError } from '../post/content.ts';
import { isOtherLanguage, JAVA_ONLY } from '../post/java-file.ts';
import type { Post } from '../post/post.ts';
import { readPost } from './read-post.ts';

const FENCES = { markdown: /^ {0,3}(?:```|~~~)/m, discord: /```/ };
/** Untagged blocks match too, so that the fence that closes one is never taken to open another. */
const BLOCK = /(```+|~~~+)[ \t]*([\w+#]*).*?(?:\1|$)/gs;

/** The texts in a post that may be Java. */
export function javaIn({
  body: all,
  markup,
  files: attached = [],
}: Pick<Post, 'body' | 'markup' | 'files'>): string[] {
  const files = attached.filter(({ name }) => !isOtherLanguage(name));
  const isFenced = FENCES[markup].test(all);
  const body = isFenced
    ? all.replace(BLOCK, (block, _, tag) => (isOtherLanguage(`.${tag}`) ? '' : block))
    : all;
  // Each whole text comes first: in unfenced code, a comment can look like prose and cut a class in two.
  const whole = [
    ...(isFenced ? [] : [body]),
    ...files.map(({ text }) => text).filter((text) => !FENCES.markdown.test(text)),
  ];
  const spans = isFenced ? [] : body.split('`').filter((part, i) => i % 2 === 1 && part.includes('{'));
  const texts = [
    ...new Set([
      ...whole.filter((text) => text.includes('(')),
      ...spans,
      ...readPost({ body, markup, files }).code,
    ]),
  ];
  if (texts.length > 0) return texts;
  if (body !== all || files.length < attached.length) throw new InputError(JAVA_ONLY);
  throw new InputError('I summarise Java methods, and found no code. Send a whole method or class.');
}
