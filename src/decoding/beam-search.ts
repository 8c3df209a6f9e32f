import type { Branch, Grammar } from './prefix-tree.ts';

/** Gives each branch the score of every token that could follow it. */
export type NextScores = (branches: Branch[]) => Promise<Float32Array[]>;

interface Beam extends Branch {
  tokens: number[];
  logProbability: number;
}

/** The `width` sequences that beam search finds, by falling log probability a token, as transformers orders them. */
export async function beamSearch(next: NextScores, width: number, grammar: Grammar): Promise<number[][]> {
  let beams: Beam[] = [{ token: grammar.startToken, parent: 0, tokens: [], logProbability: 0 }];
  const ended: Beam[] = [];
  for (let step = 0; step < grammar.maxTokens && ended.length < width && beams.length > 0; step++) {
    const children = (await next(beams))
      .flatMap((scores, parent) => extend(beams[parent]!, parent, scores, width + 1))
      .sort((a, b) => b.logProbability - a.logProbability);
    ended.push(...children.slice(0, width).filter(({ token }) => token === grammar.endToken));
    beams = children.filter(({ token }) => token !== grammar.endToken).slice(0, width);
  }
  const perToken = ({ tokens, logProbability }: Beam) => logProbability / tokens.length;
  return (ended.length < width ? [...ended, ...beams] : ended)
    .sort((a, b) => perToken(b) - perToken(a))
    .slice(0, width)
    .map(({ tokens }) => tokens.filter((token) => token !== grammar.endToken));
}

/** The beam's `count` likeliest children. */
function extend(beam: Beam, parent: number, scores: Float32Array, count: number): Beam[] {
  const best: number[] = [];
  for (let token = 0; token < scores.length; token++) {
    if (best.length === count && scores[token]! <= scores[best[count - 1]!]!) continue;
    best.splice(best.findLastIndex((other) => scores[other]! >= scores[token]!) + 1, 0, token);
    best.length = Math.min(best.length, count);
  }
  const top = scores[best[0]!]!;
  let sum = 0;
  for (let token = 0; token < scores.length; token++) sum += Math.exp(scores[token]! - top);
  return best.map((token) => ({
    token,
    parent,
    tokens: [...beam.tokens, token],
    logProbability: beam.logProbability + scores[token]! - top - Math.log(sum),
  }));
}
