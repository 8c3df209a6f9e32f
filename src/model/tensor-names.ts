/** The names and values that the graphs and the engines that run them must agree on. */

/** Beside the step graphs: float32 [vocabulary, width]. */
export const EMBEDDINGS_FILE = 'embeddings.bin';

/** A score that softmax turns into zero. */
export const MASKED = -1e9;

export const PARTS = ['keys', 'values'] as const;
type Part = (typeof PARTS)[number];

/** What a decoder layer sees of the post. */
export const memoryName = (layer: number, part: Part) => `memory_${part}_${layer}`;

/** What a decoder layer has kept of the title so far. The graph returns it as `next_` and this name. */
export const cacheName = (layer: number, part: Part) => `cache_${part}_${layer}`;

export function allNames(name: typeof cacheName, layers: number): string[] {
  return Array.from({ length: layers }, (_, layer) => PARTS.map((part) => name(layer, part))).flat();
}
