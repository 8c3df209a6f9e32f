export const MAX_SUMMARY_TOKENS = 32;

/** How summaries are drawn unless `summarize` is told otherwise; see docs/summaries.md. */
export const SUMMARY_DECODING = { samples: 64, topP: 0.9, temperature: 0.8, ranking: 'coverage' } as const;
