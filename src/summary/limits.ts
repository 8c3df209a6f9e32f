export const MAX_SUMMARY_TOKENS = 32;
