import type { Titles } from '../inference/queue.ts';
import { cleanText } from '../post/clean-text.ts';
import { type PostKind, requireContent } from '../post/content.ts';
import { readMarkdown } from '../post/markdown.ts';
import type { Link } from '../post/post.ts';
import { citations } from '../similar/citations.ts';
import { CUT_OFF, MAX_LINKS } from '../similar/search.ts';
import { exampleLibrary } from './example-library.ts';
import type { Library } from './library.ts';
import { withOutsideLinks } from './link-source.ts';
import type { Means } from './manners.ts';
import { TITLE_COUNT } from './policy.ts';
import { type Summarised, summarize } from './summaries.ts';

/** For one caller, who has to wait for them all. */
export const MAX_SUMMARIES = 500;
/** In place of a collection's name: the made-up posts that let someone try the bot with an empty store. */
export const EXAMPLES = Symbol('examples');

export interface SuggestionRequest {
  /** Markdown or bare code. */
  body: string;
  kind: PostKind;
  count?: number | undefined;
  /** Without one, the public collections are searched. */
  collection?: string | typeof EXAMPLES | undefined;
}

/**
 * Answers a caller who waits, until they have `left`, and stores nothing. It rejects with InputError or BusyError, or
 * on a fault.
 */
export class Desk {
  #examples: Promise<Library> | undefined;

  constructor(private readonly means: Means) {}

  async suggest(request: SuggestionRequest, left?: AbortSignal): Promise<Titles & { links: Link[] }> {
    const { body, kind, count = TITLE_COUNT, collection } = request;
    const { means } = this;
    const content = requireContent(readMarkdown(body));
    const library = collection === EXAMPLES ? await this.#exampleLibrary() : means.library;
    const collections =
      typeof collection === 'string' ? [library.named(collection)] : library.publicCollections();
    const cited = citations(body, content.prose);
    const search = { createdAt: Date.now(), cutOff: CUT_OFF.asked, count: MAX_LINKS };
    const links = await library.links({ title: '', content, asked: true, collections, cited, ...search });
    const answer = await means.inference.titles({ content, kind, count }, 'asked', left);
    if (collection !== undefined || !means.defaults.searchesOutside) return { ...answer, links };
    const titles = answer.titles.map(({ text }) => text);
    return { ...answer, links: await withOutsideLinks(links, titles, cited, means) };
  }

  /** `owner` is the source of the class that the methods are from. */
  async summarize(code: string[], owner: string, left?: AbortSignal): Promise<Summarised> {
    return summarize(
      this.means.inference,
      { code: code.map(cleanText), class: cleanText(owner) },
      MAX_SUMMARIES,
      left,
    );
  }

  async #exampleLibrary(): Promise<Library> {
    this.#examples ??= exampleLibrary(this.means.inference, this.means.stopped);
    const library = await this.#examples;
    await library.embedMissing(library.publicCollections()[0]);
    return library;
  }
}
