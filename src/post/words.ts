const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be because been before being but by can cannot could
  did do does doing don doesn didn for from get gets getting got had has have having he her here his how i if
  in into is isn it its just like me more my no not of on once only or other our out over same she should so
  some such than that the their them then there these they this those to too up us very was we were what when
  where which while who why will with won would you your`.split(/\s+/),
);

/** Words that fit any post about software. */
const VAGUE_WORDS = new Set(
  `advice anybody anymore anyone anything app application asap assistance bad behavior behaviour break breaks
  broke broken bug bugs cant code correctly crash crashed crashes crashing doesnt dont doubt enhancement error
  errors everything expected fail failed failing fails failure feature fix getting going guys happen happened
  happening happens hello help hey hi idea important improvement issue issues know need needed needs new
  nothing now please pls plz possible problem problems program project properly question questions quick
  really report request run running runs software somebody someone something still strange stuck stuff
  suggestion support thank thanks thing things title tried trouble try trying unable unexpected urgent use
  using want weird work worked working works wrong`.split(/\s+/),
);

/** The words that say something, in lower case and in order. */
export function allContentWords(text: string): string[] {
  return (text.toLowerCase().match(/[\p{L}\p{N}]{2,}/gu) ?? []).filter((word) => !STOP_WORDS.has(word));
}

/** Each of them once. */
export function contentWords(text: string): string[] {
  return [...new Set(allContentWords(text))];
}

/** The words that could tell one post from another. */
export function specificWords(text: string): string[] {
  const oneLetterLanguages = new Set(
    text.match(/\b[CR]\b|\b[cf](?=\+\+|#)/g)?.map((name) => name.toLowerCase()),
  );
  return [...contentWords(text).filter((word) => !VAGUE_WORDS.has(word)), ...oneLetterLanguages];
}

/** Words that begin alike count as one, so that "parses" matches "parsing". */
export const stem = (word: string) => word.slice(0, 4);
