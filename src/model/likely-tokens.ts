/** Reads what graph/candidates.ts puts out. */
import type { Tensor } from 'onnxruntime-node';

export interface LikelyTokens {
  tokens: Int32Array;
  probabilities: Float32Array;
}

export const LIKELY_OUTPUTS = ['likely_groups', 'likely_probabilities', 'likely_thresholds'];

/** Every step passes through these, so that only the few tokens that matter get arrays of their own. */
let foundTokens = new Int32Array();
let foundProbabilities = new Float32Array();

/** For each row of a step, its tokens above its threshold. */
export function readLikelyTokens(outputs: Record<string, Tensor>, vocabSize: number): LikelyTokens[] {
  const kept = outputs.likely_groups!.data as Int32Array;
  const values = outputs.likely_probabilities!.data as Float32Array;
  const thresholds = outputs.likely_thresholds!.data as Float32Array;
  const groups = vocabSize / outputs.likely_probabilities!.dims[0]!;
  if (foundTokens.length < values.length) {
    foundTokens = new Int32Array(values.length);
    foundProbabilities = new Float32Array(values.length);
  }
  const [tokens, probabilities] = [foundTokens, foundProbabilities];

  const starts = [0];
  let found = 0;
  for (let row = 0, from = 0, to = 0; row < thresholds.length; row++, from = to) {
    const threshold = thresholds[row]!;
    while (to < kept.length && kept[to]! < (row + 1) * groups) to++;
    for (let line = 0, shift = -row * groups; line < values.length; line += kept.length, shift += groups) {
      for (let i = from; i < to; i++) {
        const probability = values[line + i]!;
        if (probability > threshold) {
          tokens[found] = kept[i]! + shift;
          probabilities[found++] = probability;
        }
      }
    }
    starts.push(found);
  }
  const [allTokens, allProbabilities] = [tokens.slice(0, found), probabilities.slice(0, found)];
  return starts.slice(1).map((end, row) => ({
    tokens: allTokens.subarray(starts[row], end),
    probabilities: allProbabilities.subarray(starts[row], end),
  }));
}
