import type { Ranking } from './candidate.ts';
import { coverage } from './coverage.ts';
import { mmns } from './mmns.ts';

export const RANKINGS = { coverage, mmns } satisfies Record<string, Ranking>;
export type RankingName = keyof typeof RANKINGS;
