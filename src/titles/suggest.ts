import type { Candidate } from '../decoding/candidate.ts';
import type { Sample } from '../decoding/prefix-tree.ts';
import { seededRandom } from '../decoding/random.ts';
import { RANKINGS, type RankingName } from '../decoding/rankings.ts';
import type { Loans } from '../model/tokenizer.ts';
import { type Content, type PostKind, requireContent } from '../post/content.ts';
import { chooseTitles, type DecodedSample } from './choose.ts';
import { reasonToDecline, TOO_LITTLE } from './decline.ts';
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
  loans: Loans;
  samples: (Sample & DecodedSample)[];
  /** Why there are no titles, in a sentence for the author. */
  declined?: string | undefined;
}

/** Titles for each request. Give it at most the device's `batchSize` of them. */
export async function suggestTitles(
  model: Model,
  requests: TitleRequest[],
  options: TitleOptions,
): Promise<Suggestion[]> {
  const { tokenizer, inputTokens } = model;
  const reasons = requests.map(({ content }) => reasonToDecline(requireContent(content), model));
  const accepted = requests.filter((_, i) => !reasons[i]);
  const loans = accepted.map((): Loans => []);
  const inputs = accepted.map(({ content, kind }, i) =>
    modelInput(content, kind, tokenizer, inputTokens, loans[i]),
  );
  const randoms = accepted.map(({ seed }) => seededRandom(seed ?? 0));
  const drawn = accepted.length > 0 ? await sample(model, inputs, randoms, options) : [];
  return requests.map((request, place) => {
    const i = accepted.indexOf(request);
    if (i < 0) return declined(reasons[place]!);
    const samples = drawn[i]!.map((each) => ({ ...each, text: tokenizer.decode(each.tokens, loans[i]) }));
    const titles = chooseTitles(samples, request.content, RANKINGS[options.ranking], request.count);
    const suggestion = { titles, inputIds: inputs[i]!, loans: loans[i]!, samples };
    return titles.length > 0 ? suggestion : { ...suggestion, declined: TOO_LITTLE };
  });
}

export function declined(reason: string): Suggestion {
  return { titles: [], inputIds: [], loans: [], samples: [], declined: reason };
}
