import type { Candidate } from '../decoding/candidate.ts';
import type { Sample } from '../decoding/prefix-tree.ts';
import { seededRandom } from '../decoding/random.ts';
import { RANKINGS, type RankingName } from '../decoding/rankings.ts';
import { type Content, type PostKind, requireContent } from '../post/content.ts';
import { chooseTitles } from './choose.ts';
import type { Model } from './model.ts';
import { modelInput } from './model-input.ts';
import { sample } from './sample.ts';
import type { SampleOptions } from './trees.ts';

export interface TitleOptions extends SampleOptions {
  ranking: RankingName;
}

export interface TitleRequest {
  content: Content;
  kind: PostKind;
  count: number;
  seed?: number | undefined;
}

export interface Suggestion {
  /** Best first. */
  titles: Candidate[];
  inputIds: number[];
  samples: Sample[];
  /** Why there are no titles, in a sentence for the author. */
  declined?: string;
}

const SAMPLED_CHARACTERS = 300;

/** Titles for each request. Give it at most the device's `batchSize` of them. */
export async function suggestTitles(
  model: Model,
  requests: TitleRequest[],
  options: TitleOptions,
): Promise<Suggestion[]> {
  const { tokenizer, inputTokens } = model;
  const readable = requests.filter(({ content }) => canRead(requireContent(content), tokenizer));
  const inputs = readable.map(({ content, kind }) => modelInput(content, kind, tokenizer, inputTokens));
  const randoms = readable.map(({ seed }) => seededRandom(seed ?? 0));
  const samples = readable.length > 0 ? await sample(model, inputs, randoms, options) : [];
  return requests.map((request) => {
    const i = readable.indexOf(request);
    if (i < 0) return declined('The post is in a script that the model cannot read.');
    const decoded = samples[i]!.map(({ tokens, count, ended }) => ({
      text: tokenizer.decode(tokens),
      count,
      ended,
    }));
    return {
      titles: chooseTitles(decoded, RANKINGS[options.ranking], request.count),
      inputIds: inputs[i]!,
      samples: samples[i]!,
    };
  });
}

export function declined(reason: string): Suggestion {
  return { titles: [], inputIds: [], samples: [], declined: reason };
}

/** The tokenizer drops letters that it lacks. With most of them gone, a title would be invented. */
function canRead({ prose, code }: Content, tokenizer: Model['tokenizer']): boolean {
  const letters = (text: string) => text.match(/\p{L}/gu)?.length ?? 0;
  const start = `${prose.slice(0, SAMPLED_CHARACTERS)} ${code.join(' ').slice(0, SAMPLED_CHARACTERS)}`;
  return letters(tokenizer.decode(tokenizer.encode(start))) >= letters(start) / 2;
}
