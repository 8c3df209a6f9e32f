import { type Embedder, loadEmbedder } from '../model/embedder.ts';
import type { Cache } from '../model/hub.ts';
import { loadModel, type Model, type ModelOptions } from '../titles/model.ts';
import { suggestTitles, type TitleOptions } from '../titles/suggest.ts';
import type { TitleJob, Titles } from './queue.ts';

/** The models in this process, each loaded when it is first needed. */
export class Models {
  #titleModel: Promise<Model> | undefined;
  #embedder: Promise<Embedder> | undefined;

  constructor(
    private readonly settings: ModelOptions & TitleOptions,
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

  async embed(texts: string[]): Promise<Float32Array[]> {
    return (await this.embedder()).embed(texts);
  }
}
