export const JAVA_ONLY = 'I summarise Java only, and this is another language.';

/** By a file's name or a fence's tag, since much C and C# also parses as Java. */
export function isOtherLanguage(name: string): boolean {
  return /\.(?:[ch]|cc|[ch]pp|c\+\+|cs|c#|csharp|dart|go|groovy|[cm]?[jt]sx?|(?:java|type)script|kts?|kotlin|php|py|python|rb|ruby|rs|rust|scala|(?:ba|z)?sh|shell|swift)$/i.test(
    name,
  );
}
