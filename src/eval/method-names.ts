/** Apart from the methods, so that --help loads no runtime. */
export const METHOD_NAMES = ['bm25', 'beam', 'random', 'mmns', 'coverage'] as const;
export type MethodName = (typeof METHOD_NAMES)[number];

/** `split-name` is the method's name split into words. */
export const SUMMARY_METHODS = ['coverage', 'mmns', 'greedy', 'split-name'] as const;
export type SummaryMethod = (typeof SUMMARY_METHODS)[number];
