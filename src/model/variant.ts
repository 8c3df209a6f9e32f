export const PRECISIONS = ['int8', 'fp32'] as const;
export type Precision = (typeof PRECISIONS)[number];

/** How a model's graphs are built, which depends on the device. */
export interface Variant {
  precision: Precision;
  /** Whether posts of different lengths can share a run. */
  batched: boolean;
  /** Where attention's cache lives between steps: in our arrays, in the device's buffers, or within one run. */
  cache: 'host' | 'device' | 'loop';
}
