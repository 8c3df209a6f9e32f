/** Apart from the methods, so that --help loads no runtime. */
export const METHOD_NAMES = ['bm25', 'beam', 'random', 'mmns', 'coverage'] as const;
export type MethodName = (typeof METHOD_NAMES)[number];
