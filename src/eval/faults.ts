import { type Content, wholeText } from '../post/content.ts';
import { PostNames } from '../titles/names.ts';
import { stutters } from '../titles/tidy.ts';

/** What ROUGE does not see in first titles, as a sentence. */
export function describeFaults(posts: { title: string | undefined; content: Content }[]): string {
  const titled = posts.flatMap(({ title, content }) => (title ? [{ title, content }] : []));
  const share = (some: unknown[]) => `${((100 * some.length) / (titled.length || 1)).toFixed(1)}%`;
  const stuttering = titled.filter(({ title }) => stutters(title));
  const inventing = titled.filter(
    ({ title, content }) => new PostNames(wholeText(content)).invented(title).length > 0,
  );
  return `${posts.length - titled.length} of ${posts.length} posts got no title. Of first titles, ${share(stuttering)} stutter and ${share(inventing)} have a name that the post lacks.`;
}
