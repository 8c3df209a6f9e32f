import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../decoding/random.ts';
import { RANKINGS } from '../decoding/rankings.ts';
import type { Cache } from '../model/hub.ts';
import { lazy } from '../model/lazy.ts';
import { InputError, orInputError } from '../post/content.ts';
import type { Summary } from '../post/post.ts';
import type { ModelOptions } from '../titles/model.ts';
import { PostNames } from '../titles/names.ts';
import type { TitleOptions } from '../titles/suggest.ts';
import { chooseSummary } from './choose.ts';
import { type Found, findMethods, type Sources } from './find-methods.ts';
import { javaParser, type ParseJava } from './java.ts';
import type { MethodRow } from './summary-row.ts';
import { t5Writer } from './t5-writer.ts';
import { TOPIC_FILES, Topics } from './topics.ts';
import { TOPNN_JSON } from './topnn/vocabulary.ts';
import type { Writer } from './writer.ts';

export type SummaryOptions = TitleOptions & { seed?: number };

/** CoSTop: a class's topics guide a model that writes a sentence for each method. */
export class Summarizer {
  /** Loads the network on the first call. */
  readonly writer = lazy(() => this.#load());
  /** The methods of one class come one after another, in several jobs. */
  #lastSources: { key: string; found: Found[] } | undefined;
  #lastClass: { code: string; topics: number[]; names: PostNames } | undefined;

  static async open(settings: ModelOptions, cache: Cache): Promise<Summarizer> {
    if (!existsSync(join(settings.model, TOPIC_FILES[0])))
      throw new Error(
        `${settings.model} is no summary model; choose t5, topnn or a folder that \`costop\` made.`,
      );
    return new Summarizer(await javaParser(), await Topics.load(settings.model), settings, cache);
  }

  private constructor(
    private readonly parse: ParseJava,
    private readonly topics: Topics,
    private readonly settings: ModelOptions,
    private readonly cache: Cache,
  ) {}

  /** Throws InputError if there are none. It loads no network, so that a wrong file costs no download. */
  methods(sources: Sources): Found[] {
    const key = JSON.stringify(sources);
    if (this.#lastSources?.key !== key) this.#lastSources = { key, found: findMethods(sources, this.parse) };
    return this.#lastSources.found;
  }

  async summarize({ method, around }: Found, options: SummaryOptions): Promise<Summary> {
    const write = await this.writer();
    if (this.#lastClass?.code !== around)
      this.#lastClass = { code: around, topics: this.topics.of(around), names: new PostNames(around) };
    const { topics, names } = this.#lastClass;
    const samples = await write(method, topics, seededRandom(options.seed ?? 0), options);
    const { name, owner, line } = method;
    return {
      name: owner && owner !== name ? `${owner}.${name}` : name,
      line,
      summary: chooseSummary(samples, names, RANKINGS[options.ranking]),
    };
  }

  /** The row's first method, or why it has none. */
  methodOf(row: MethodRow): Found | InputError {
    return orInputError(() => this.methods({ code: [row.code], class: row.class })[0]!);
  }

  async summarizeRow(
    row: MethodRow,
    options: SummaryOptions,
  ): Promise<{ summary: string; declined?: string }> {
    const found = this.methodOf(row);
    if (found instanceof InputError) return { summary: '', declined: found.message };
    return { summary: (await this.summarize(found, options)).summary };
  }

  async #load(): Promise<Writer> {
    const { model, threads } = this.settings;
    if (!existsSync(join(model, TOPNN_JSON))) return t5Writer(this.settings, this.topics.labels, this.cache);
    return (await import('./topnn/writer.ts')).topnnWriter(model, threads);
  }
}
