import { francAll } from 'franc-min';
import { contentWords } from './words.ts';

const SAMPLED_CHARACTERS = 1000;
/** Names, paths and numbers belong to no language. */
const PLAIN_WORD = /(?<![^\s¿¡])\p{L}[\p{Ll}\p{Lo}\p{M}']*(?=[,.?!:]?(?:\s|$))/gu;
const MIN_LENGTH = 36;
/** The shorter the text, the further a language must lead: these are for its lead times the root of the length. */
const LEAD = { sure: 4, likely: 1.8 };
/** Technical English is full of Latin, but lacks "de", "und" and accents. */
const isTelling = (word: string) => word.length < 4 || /[^a-z]/.test(word);

/** The ISO 639-3 code of the language of `prose`, if it is clearly none of the `known` ones. */
export function foreignLanguage(prose: string, known: string[]): string | undefined {
  const text = (prose.slice(0, SAMPLED_CHARACTERS).match(PLAIN_WORD) ?? []).join(' ');
  const scores = francAll(text, { minLength: MIN_LENGTH });
  const [best] = scores[0]!;
  const lead = 1 - (scores.find(([language]) => known.includes(language))?.[1] ?? 0);
  const needed = contentWords(text).filter(isTelling).length > 1 ? LEAD.likely : LEAD.sure;
  return best !== 'und' && lead * Math.sqrt(text.length) > needed ? best : undefined;
}
