const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be because been before being but by can cannot could
  did do does doing don doesn didn for from get gets getting got had has have having he her here his how i if
  in into is isn it its just like me more my no not of on once only or other our out over same she should so
  some such than that the their them then there these they this those to too up us very was we were what when
  where which while who why will with won would you your`.split(/\s+/),
);

/** The distinct words that say something, in lower case and in order, split as the text index splits them. */
export function contentWords(text: string): string[] {
  const words = new Set(text.toLowerCase().match(/[\p{L}\p{N}]{2,}/gu));
  return [...words].filter((word) => !STOP_WORDS.has(word));
}
