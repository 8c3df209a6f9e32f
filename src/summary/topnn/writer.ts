import type { Distribution } from '../../decoding/nucleus.ts';
import { type NextTokens, sampleTrees } from '../../decoding/prefix-tree.ts';
import { readJson } from '../../model/source.ts';
import { MAX_SUMMARY_TOKENS } from '../limits.ts';
import type { Writer } from '../writer.ts';
import { Network } from './network.ts';
import { speller } from './spelling.ts';
import { END, START, TOPNN_JSON, type TopnnJson, Vocabulary } from './vocabulary.ts';

const GRAMMAR = { startToken: START, endToken: END, maxTokens: MAX_SUMMARY_TOKENS };
/** Words less likely than this lie outside any useful nucleus. */
const NEGLIGIBLE = 1e-4;

export async function topnnWriter(folder: string, threads: number): Promise<Writer> {
  const vocabulary = new Vocabulary(await readJson<TopnnJson>(folder, TOPNN_JSON));
  const network = await Network.load(folder, threads);
  return async (method, topics, random, { samples, topP, temperature }) => {
    const input = vocabulary.input(method, topics);
    const nextWords = await network.begin(input);
    const next: NextTokens = async ([branches]) => [
      (await nextWords(branches!)).map((all) => likely(all, temperature)),
    ];
    const [drawn] = await sampleTrees(next, [{ samples, topP, random }], GRAMMAR);
    const spell = speller(method, input.rare);
    return drawn!.map(({ tokens, ...rest }) => ({
      ...rest,
      text: spell(vocabulary.words(tokens, input.rare)),
    }));
  };
}

/** It reuses the start of `all`. The special words before END would be of no use to a reader. */
function likely(all: Float32Array, temperature: number): Distribution {
  const tokens = new Int32Array(all.length);
  let count = 0;
  let total = 0;
  for (let token = END; token < all.length; token++) {
    if (all[token]! <= NEGLIGIBLE && token !== END) continue;
    const weight = Math.exp(Math.log(all[token]!) / temperature);
    tokens[count] = token;
    all[count++] = weight;
    total += weight;
  }
  for (let i = 0; i < count; i++) all[i]! /= total;
  return { tokens: tokens.subarray(0, count), probabilities: all.subarray(0, count) };
}
