import { type Distribution, Nucleus } from './nucleus.ts';
import type { Random } from './random.ts';

/** A node to extend: `token` follows the node that had index `parent` in the same tree one step ago. */
export interface Branch {
  token: number;
  parent: number;
}

/** Gives each branch of each tree the distribution of its next token. */
export type NextTokens = (trees: Branch[][]) => Promise<Distribution[][]>;

export interface Sampling {
  samples: number;
  topP: number;
  random: Random;
}

export interface Grammar {
  startToken: number;
  endToken: number;
  /** Steps at most, counting the one that draws the end token. */
  maxTokens: number;
}

export interface Sample {
  /** Without the start and end tokens. */
  tokens: number[];
  /** How many of the draws gave it. */
  count: number;
  /** False if it ran into `maxTokens`. */
  ended: boolean;
}

type Node = Branch & Omit<Sample, 'ended'>;

/**
 * Nucleus sampling, one tree for each of `samplings`. Draws that share a prefix are one node with a
 * count, so the model sees each distinct prefix once; the distribution is that of independent draws.
 */
export async function sampleTrees(
  next: NextTokens,
  samplings: Sampling[],
  grammar: Grammar,
): Promise<Sample[][]> {
  const results = samplings.map((): Sample[] => []);
  let trees = samplings.map(({ samples }): Node[] => [
    { token: grammar.startToken, parent: 0, tokens: [], count: samples },
  ]);

  for (let step = 0; step < grammar.maxTokens && trees.some((nodes) => nodes.length > 0); step++) {
    const distributions = await next(trees);
    trees = trees.map((nodes, tree) => {
      const { topP, random } = samplings[tree]!;
      const children: Node[] = [];
      for (const [parent, { tokens, count: draws }] of nodes.entries()) {
        const nucleus = new Nucleus(distributions[tree]![parent]!, topP);
        for (const [token, count] of split(draws, nucleus, random)) {
          if (token === grammar.endToken) results[tree]!.push({ tokens, count, ended: true });
          else children.push({ token, parent, tokens: [...tokens, token], count });
        }
      }
      return children;
    });
  }
  return results.map((ended, tree) => [
    ...ended,
    ...trees[tree]!.map(({ tokens, count }) => ({ tokens, count, ended: false })),
  ]);
}

function split(draws: number, nucleus: Nucleus, random: Random): Map<number, number> {
  const counts = new Map<number, number>();
  for (let i = 0; i < draws; i++) {
    const token = nucleus.draw(random);
    counts.set(token, (counts.get(token) ?? 0) + 1);
  }
  return counts;
}
