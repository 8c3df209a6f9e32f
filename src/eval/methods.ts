/** The ways of making titles that the M3NSCT5 paper compares, and our own ranking. */
import { beamSearch } from '../decoding/beam-search.ts';
import { type Random, seededRandom } from '../decoding/random.ts';
import { RANKINGS } from '../decoding/rankings.ts';
import { type Content, wholeText } from '../post/content.ts';
import { chooseTitles } from '../titles/choose.ts';
import { MAX_TITLE_TOKENS } from '../titles/limits.ts';
import type { Model } from '../titles/model.ts';
import type { Suggestion } from '../titles/suggest.ts';
import type { Bm25 } from './bm25.ts';
import type { MethodName } from './method-names.ts';

/** The paper's. */
const BEAM_WIDTH = 20;

/** One post, and what a method may draw on. Each part is made on first use, and so the rankings share their samples. */
export interface Trial {
  content: Content;
  count: number;
  model(): Promise<Model>;
  suggestion(): Promise<Suggestion>;
  earlierTitles(): Promise<Bm25<string>>;
}

type Method = (trial: Trial) => Promise<string[]>;

const ranked =
  (name: keyof typeof RANKINGS): Method =>
  async ({ content, count, suggestion }) =>
    chooseTitles((await suggestion()).samples, content, RANKINGS[name], count).map(({ text }) => text);

export const METHODS: Record<MethodName, Method> = {
  bm25: async ({ content, count, earlierTitles }) =>
    (await earlierTitles()).search(wholeText(content), count),
  beam,
  async random({ count, suggestion }) {
    const draws = (await suggestion()).samples.flatMap(({ text, count }) => Array<string>(count).fill(text));
    return takeAtRandom(draws, count, seededRandom(0));
  },
  mmns: ranked('mmns'),
  coverage: ranked('coverage'),
};

async function beam({ count, model, suggestion }: Trial): Promise<string[]> {
  const { engine, config, tokenizer } = await model();
  if (engine.kind !== 'steps') throw new Error('Beam search does not run on this device; use --device cpu.');
  const { inputIds, loans } = await suggestion();
  if (inputIds.length === 0) return [];
  const grammar = { ...config, maxTokens: MAX_TITLE_TOKENS };
  const found = await engine.decode([inputIds], (stepper) =>
    beamSearch(async (beams) => (await stepper.logits([beams]))[0]!, BEAM_WIDTH, grammar),
  );
  return found.slice(0, count).map((tokens) => tokenizer.decode(tokens, loans));
}

function takeAtRandom(items: string[], count: number, random: Random): string[] {
  return Array.from({ length: count }, () => items.splice(Math.floor(random() * items.length), 1)).flat();
}
