import type { Candidate, Ranking } from '../decoding/candidate.ts';
import { words } from '../decoding/words.ts';
import { isFlawed, tidy } from './tidy.ts';

export interface DecodedSample extends Candidate {
  ended: boolean;
}

/** The best `count` titles. Cut-off and flawed samples vote like the rest, but are offered only if there is nothing else. */
export function chooseTitles(samples: DecodedSample[], ranking: Ranking, count: number): Candidate[] {
  const candidates = mergeSpellings(samples);
  const all = [...candidates.keys()];
  const sound = all.filter((i) => candidates[i]!.ended && !isFlawed(candidates[i]!.text));
  const titles: Candidate[] = [];
  for (const i of ranking(candidates, sound.length > 0 ? sound : all)) {
    const { text, count: votes } = candidates[i]!;
    if (titles.push({ text, count: votes }) === count) break;
  }
  return titles;
}

/** Samples that differ only in letter case, spacing or the last mark are one title, in its commonest spelling. */
function mergeSpellings(samples: DecodedSample[]): DecodedSample[] {
  const merged = new Map<string, DecodedSample>();
  for (const sample of samples.toSorted((a, b) => b.count - a.count)) {
    const text = tidy(sample.text);
    const key = words(text.replace(/[.?!]$/, '')).join(' ');
    const known = merged.get(key);
    if (known) {
      known.count += sample.count;
      known.ended ||= sample.ended;
    } else if (key) merged.set(key, { ...sample, text });
  }
  return [...merged.values()];
}
