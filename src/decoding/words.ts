/** Lower case, with each ASCII punctuation mark a word of its own: how the M3NSCT5 authors compare titles. */
export function words(text: string): string[] {
  return text.toLowerCase().match(/[!-/:-@[-`{-~]|[^\s!-/:-@[-`{-~]+/g) ?? [];
}

export function ngrams(tokens: string[], n: number): string[] {
  return tokens.slice(n - 1).map((_, i) => tokens.slice(i, i + n).join(' '));
}

export function tally(items: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}
