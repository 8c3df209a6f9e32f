import type { Random } from '../decoding/random.ts';

/** Heavier items tend to come first: sorting by exponential draws is weighted sampling without replacement. */
export function shuffled<Item>(
  items: Item[],
  random: Random,
  weight: (item: Item) => number = () => 1,
): Item[] {
  return items
    .map((item) => ({ item, key: -Math.log(1 - random()) / weight(item) }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}
