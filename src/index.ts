/** The library. It runs the models in the caller's process, one call at a time, and keeps each loaded once it is used. */
import PQueue from 'p-queue';
import { MAX_TITLES, TITLE_COUNT } from './bot/policy.ts';
import { cacheFolder } from './cli/folders.ts';
import { locateModel, RUNTIME, SUMMARY_MODELS, TITLE_DECODING, TITLE_MODELS } from './inference/defaults.ts';
import { Models } from './inference/models.ts';
import { InputError, requireContent } from './post/content.ts';
import { readMarkdown } from './post/markdown.ts';
import type { Summary } from './post/post.ts';

export { InputError, type Summary };

export interface TitleOptions {
  /** The most titles to give, from 1 to 20. Default: 3. */
  k?: number;
  /** They are titled in different styles. Default: `question`. */
  kind?: 'question' | 'issue';
  /** Another seed draws other samples. */
  seed?: number;
  /** `best`, which is the default, `fast`, a folder or a hub name. */
  model?: string;
}

export interface SummaryOptions {
  /** For a lone method, the source of its class. */
  class?: string;
  /** `t5`, which is the default, `topnn` or a folder. */
  model?: string;
}

const calls = new PQueue({ concurrency: 1 });
const loaded = new Map<string, Models>();

/** Titles for a post in Markdown or bare code, best first. Rejects with InputError if the post gives nothing to go on. */
export async function suggestTitles(body: string, options: TitleOptions = {}): Promise<string[]> {
  const { k = TITLE_COUNT, kind = 'question', seed, model = TITLE_MODELS[0]! } = options;
  if (!(Number.isInteger(k) && k >= 1 && k <= MAX_TITLES))
    throw new RangeError(`k must be a whole number from 1 to ${MAX_TITLES}.`);
  const job = { content: requireContent(readMarkdown(body)), kind, count: k, seed };
  const { titles, declined } = (await withModel(model, (models) => models.titles([job])))[0]!;
  if (declined) throw new InputError(declined);
  return titles.map(({ text }) => text);
}

/** A sentence for each method in Java code. Rejects with InputError if it has none, or does not parse. */
export async function summarize(code: string, options: SummaryOptions = {}): Promise<Summary[]> {
  const job = { code: [code], class: options.class, from: 0, count: Number.POSITIVE_INFINITY };
  const { summaries, declined } = await withModel(options.model ?? SUMMARY_MODELS[0]!, (models) =>
    models.summaries(job),
  );
  if (declined) throw new InputError(declined);
  return summaries;
}

function withModel<Result>(name: string, use: (models: Models) => Promise<Result>): Promise<Result> {
  const model = locateModel(name);
  if (!loaded.has(model))
    loaded.set(
      model,
      new Models({ ...RUNTIME, ...TITLE_DECODING, model, summaryModel: model }, { folder: cacheFolder() }),
    );
  return calls.add(() => use(loaded.get(model)!));
}
