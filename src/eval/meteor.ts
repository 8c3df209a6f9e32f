import { stem } from 'porter2';
import type { Pair } from './pair.ts';

/** The parameters of METEOR 1.5 for English. */
const [ALPHA, BETA, GAMMA, DELTA, STEM_WEIGHT] = [0.85, 0.2, 0.6, 0.75, 0.6];
const BEAM = 40;
const FUNCTION_WORDS = new Set(
  `a about after all also an and are as at be been but by can could first for from had has have he her his
  i if in into is it its last more new no not of on one or other out over people s said she so some than
  that the their there they this time to two up was we were what when which who will with would year years
  you`.split(/\s+/),
);

interface Match {
  guess: number;
  reference: number;
  isExact: boolean;
}

interface Alignment {
  matches: Match[];
  exact: number;
  chunks: number;
  distance: number;
}

/** METEOR 1.5 over all pairs, with its exact and stem matchers. The other two need WordNet and a 60 MB table. */
export function meteor(pairs: Pair[]): number {
  const weight = (word: string) => (FUNCTION_WORDS.has(word) ? 1 - DELTA : DELTA);
  const sides = { guess: { matched: 0, all: 0 }, reference: { matched: 0, all: 0 } };
  let [matchCount, chunkCount] = [0, 0];
  for (const pair of pairs) {
    const { matches, chunks } = align(pair);
    for (const side of ['guess', 'reference'] as const) {
      for (const word of pair[side]) sides[side].all += weight(word);
      for (const match of matches)
        sides[side].matched += weight(pair[side][match[side]]!) * (match.isExact ? 1 : STEM_WEIGHT);
    }
    matchCount += matches.length;
    const isWhole = chunks === 1 && matches.length === Math.max(pair.guess.length, pair.reference.length);
    chunkCount += isWhole ? 0 : chunks;
  }
  if (matchCount === 0) return 0;
  const [precision, recall] = [
    sides.guess.matched / sides.guess.all,
    sides.reference.matched / sides.reference.all,
  ];
  const mean = (precision * recall) / (ALPHA * precision + (1 - ALPHA) * recall);
  return mean * (1 - GAMMA * (chunkCount / matchCount) ** BETA);
}

/** Beam search for the most exact matches, in the fewest runs, over the shortest distance. */
function align({ guess, reference }: Pair): Alignment {
  const stems = guess.map((word) => stem(word));
  const options = reference.map((word, j) =>
    [...guess.keys()]
      .filter((i) => stems[i] === stem(word))
      .map((i) => ({ guess: i, reference: j, isExact: guess[i] === word })),
  );
  let beam: Alignment[] = [{ matches: [], exact: 0, chunks: 0, distance: 0 }];
  for (const here of options) {
    // A match that has no rival is always taken.
    const isCertain =
      here.length === 1 && options.flat().filter((other) => other.guess === here[0]!.guess).length === 1;
    beam = beam
      .flatMap((sofar) => [
        ...here
          .filter((match) => !sofar.matches.some((taken) => taken.guess === match.guess))
          .map((match) => extended(sofar, match)),
        ...(isCertain ? [] : [sofar]),
      ])
      .sort(
        (a, b) =>
          b.exact - a.exact ||
          a.chunks - b.chunks ||
          b.matches.length - a.matches.length ||
          a.distance - b.distance,
      )
      .slice(0, BEAM);
  }
  return beam[0]!;
}

function extended({ matches, exact, chunks, distance }: Alignment, match: Match): Alignment {
  const last = matches.at(-1);
  const goesOn = last?.guess === match.guess - 1 && last.reference === match.reference - 1;
  return {
    matches: [...matches, match],
    exact: exact + Number(match.isExact),
    chunks: chunks + Number(!goesOn),
    distance: distance + Math.abs(match.guess - match.reference),
  };
}
