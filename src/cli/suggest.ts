import { type Content, codeOnly, InputError, type PostKind, requireContent } from '../post/content.ts';
import { readMarkdown } from '../post/markdown.ts';
import { loadModel } from '../titles/model.ts';
import { type Suggestion, suggestTitles } from '../titles/suggest.ts';
import type { ModelSettings } from './model-options.ts';
import { progressCache } from './progress.ts';
import { readPost } from './read-post.ts';

export interface SuggestOptions extends ModelSettings {
  k: number;
  seed: number;
  kind?: PostKind;
  codeOnly?: boolean | undefined;
  collection?: string;
  json?: boolean;
  explain?: boolean;
}

export async function suggest(file: string, options: SuggestOptions): Promise<void> {
  const body = await readPost(file);
  const post = requireContent(readMarkdown(body));
  const content = options.codeOnly ? codeOnly(post) : post;
  const similar = await links(options.collection, body, content);
  const model = await loadModel(options, progressCache());
  if (options.explain || model.device !== 'cpu') console.error(`Running on ${model.device}`);
  const request = { content, kind: options.kind ?? 'question', count: options.k, seed: options.seed };
  const suggestion = (await suggestTitles(model, [request], options))[0]!;
  if (suggestion.declined) throw new InputError(suggestion.declined);
  const input = model.tokenizer.decode(suggestion.inputIds, suggestion.loans);

  if (options.json) {
    console.log(
      JSON.stringify({
        ...suggestionJson(suggestion, options.explain),
        similar,
        ...(options.explain && { input }),
      }),
    );
    return;
  }
  const lines = suggestion.titles.map(
    ({ text, count }, i) =>
      `${i + 1}. ${text}${options.explain ? `  (${count} of ${options.samples} samples)` : ''}`,
  );
  if (options.collection) {
    lines.push('', similar.length > 0 ? 'Related:' : `Nothing related in ${options.collection}.`);
    lines.push(...similar.map(({ title, url }) => `- ${title}  ${url}`.replace(/\p{Cc}/gu, ' ')));
  }
  if (options.explain)
    lines.push('', 'The model read:', input, '', `inputIds: ${JSON.stringify(suggestion.inputIds)}`);
  console.log(lines.join('\n'));
}

export function suggestionJson({ titles, inputIds }: Suggestion, explain = false): object {
  if (!explain) return { titles: titles.map(({ text }) => ({ text })) };
  return { titles: titles.map(({ text, count }) => ({ text, samples: count })), inputIds };
}

/** The store and the embedder are loaded only for those who use them. */
async function links(
  collection: string | undefined,
  body: string,
  content: Content,
): Promise<{ title: string; url: string }[]> {
  return collection ? (await import('./links.ts')).findLinks(collection, body, content) : [];
}
