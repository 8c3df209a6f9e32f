import { loadEmbedder } from '../model/embedder.ts';
import type { Cache } from '../model/hub.ts';
import { lazy } from '../model/lazy.ts';
import { InputError, orInputError } from '../post/content.ts';
import { loadModel } from '../titles/model.ts';
import { suggestTitles } from '../titles/suggest.ts';
import { SUMMARY_DECODING } from './defaults.ts';
import type { InferenceSettings } from './protocol.ts';
import type { Summaries, SummaryJob, TitleJob, Titles } from './queue.ts';

/** The models in this process, each loaded when it is first needed. */
export class Models {
  readonly titleModel = lazy(() => loadModel(this.settings, this.cache));
  readonly embedder = lazy(() => loadEmbedder(this.settings.threads, this.cache));
  readonly #summarizer = lazy(async () => {
    const { Summarizer } = await import('../summary/summarizer.ts');
    return Summarizer.open({ ...this.settings, model: this.settings.summaryModel }, this.cache);
  });

  constructor(
    private readonly settings: InferenceSettings,
    private readonly cache: Cache,
  ) {}

  async titles(jobs: TitleJob[]): Promise<Titles[]> {
    const suggestions = await suggestTitles(await this.titleModel(), jobs, this.settings);
    return suggestions.map(({ titles, declined }) => ({
      titles: titles.map(({ text }) => ({ text })),
      declined,
    }));
  }

  async summaries({ from, count, ...sources }: SummaryJob): Promise<Summaries> {
    const summarizer = await this.#summarizer();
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
