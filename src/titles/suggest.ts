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
}

/** Titles for each request. Give it at most `model.batch` of them. */
export async function suggestTitles(
  model: Model,
  requests: TitleRequest[],
  options: TitleOptions,
): Promise<Suggestion[]> {
  const { tokenizer, inputTokens } = model;
  const inputs = requests.map(({ content, kind }) =>
    modelInput(requireContent(content), kind, tokenizer, inputTokens),
  );
  const randoms = requests.map(({ seed }) => seededRandom(seed ?? 0));
  const samples = await sample(model, inputs, randoms, options);
  return requests.map(({ count }, i) => {
    const decoded = samples[i]!.map(({ tokens, count, ended }) => ({
      text: tokenizer.decode(tokens),
      count,
      ended,
    }));
    return {
      titles: chooseTitles(decoded, RANKINGS[options.ranking], count),
      inputIds: inputs[i]!,
      samples: samples[i]!,
    };
  });
}
