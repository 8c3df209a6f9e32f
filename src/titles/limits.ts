/** With the end token. Nineteen real titles in twenty are shorter. */
export const MAX_TITLE_TOKENS = 32;
export const MAX_SAMPLES = 2000;
