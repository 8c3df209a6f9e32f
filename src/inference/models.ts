import { type Embedder, loadEmbedder } from '../model/embedder.ts';
import type { Cache } from '../model/hub.ts';
import { InputError, orInputError } from '../post/content.ts';
import { SUMMARY_DECODING } from '../summary/limits.ts';
import type { Summarizer } from '../summary/summarizer.ts';
import { loadModel, type Model } from '../titles/model.ts';
import { suggestTitles } from '../titles/suggest.ts';
import type { InferenceSettings } from './protocol.ts';
import type { Summaries, SummaryJob, TitleJob, Titles } from './queue.ts';

/** The models in this process, each loaded when it is first needed. */
export class Models {
  #titleModel: Promise<Model> | undefined;
  #embedder: Promise<Embedder> | undefined;
  #summarizer: Promise<Summarizer> | undefined;

  constructor(
    private readonly settings: InferenceSettings,
    private readonly cache: Cache,
  ) {}

  titleModel(): Promise<Model> {
    this.#titleModel ??= loadModel(this.settings, this.cache);
    return this.#titleModel;
  }

  embedder(): Promise<Embedder> {
    this.#embedder ??= loadEmbedder(this.settings.threads, this.cache);
    return this.#embedder;
  }

  async titles(jobs: TitleJob[]): Promise<Titles[]> {
    const suggestions = await suggestTitles(await this.titleModel(), jobs, this.settings);
    return suggestions.map(({ titles, declined }) => ({
      titles: titles.map(({ text }) => ({ text })),
      declined,
    }));
  }

  async summaries({ from, count, ...sources }: SummaryJob): Promise<Summaries> {
    this.#summarizer ??= import('../summary/summarizer.ts').then(({ Summarizer }) =>
      Summarizer.open({ ...this.settings, model: this.settings.summaryModel }, this.cache),
    );
    const summarizer = await this.#summarizer;
    const methods = orInputError(() => summarizer.methods(sources));
    if (methods instanceof InputError) return { summaries: [], total: 0, declined: methods.message };
    const summaries: Summaries['summaries'] = [];
    for (const method of methods.slice(from, from + count))
      summaries.push(await summarizer.summarize(method, SUMMARY_DECODING));
    return { summaries, total: methods.length };
  }

  async embed(texts: string[]): Promise<Float32Array[]> {
    return (await this.embedder()).embed(texts);
  }
}
