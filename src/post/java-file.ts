export const JAVA_ONLY = 'I summarise Java only, and this is another language.';

/** By a file's name, since much C and C# also parses as Java. */
export function isOtherLanguage(name: string): boolean {
  return /\.(?:[ch]|cc|[ch]pp|cs|dart|go|groovy|[cm]?[jt]sx?|kts?|php|py|rb|rs|scala|swift)$/i.test(name);
}
