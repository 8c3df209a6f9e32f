/** One word of a name. "parseURLs" has two, and so has "XMLReader". */
export const WORD = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+/gu;

/** Code or a sentence as the CoSTop paper reads it: names split into words, letters only, lower case. */
export function tokens(text: string): string[] {
  return (text.match(WORD) ?? []).map((word) => word.toLowerCase());
}

const KEYWORDS = new Set(
  `abstract assert boolean break byte case catch char class const continue default do double else enum extends
  false final finally float for goto if implements import instanceof int interface long native new null package
  private protected public return short static strictfp super switch synchronized this throw throws transient
  true try var void volatile while`.split(/\s+/),
);

/** The tokens that can tell what a class is about. */
export function topicTokens(code: string): string[] {
  return tokens(code).filter((token) => token.length >= 2 && token.length <= 15 && !KEYWORDS.has(token));
}

/** A whole identifier. */
export const NAME = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
