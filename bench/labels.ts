import { readFileSync } from 'node:fs';

/** The lines of a file in bench/labels. This runs from dist/. */
export function labelLines(name: string): string[] {
  return readFileSync(new URL(`../../bench/labels/${name}`, import.meta.url), 'utf8')
    .trim()
    .split('\n');
}

/** The embedder learns from no duplicate of these, so that the ranking can be fitted on pairs that are new to it. */
export function isForRanking(repo: string, target: number): boolean {
  return !['rust-lang/rust', 'golang/go'].includes(repo) || target % 4 === 0;
}
