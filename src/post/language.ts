import { francAll } from 'franc-min';

const SAMPLED_CHARACTERS = 1000;
/** Names, paths and numbers belong to no language. */
const PLAIN_WORD = /(?<![^\s¿¡])\p{L}[\p{Ll}\p{Lo}\p{M}']*(?=[,.?!:]?(?:\s|$))/gu;
const MIN_LENGTH = 36;
/** The shorter the text, the further a language must lead: its lead times the root of the length must pass this. */
const CLEAR_LEAD = 1.8;

/** The ISO 639-3 code of the language of `prose`, if it is clearly none of the `known` ones. */
export function foreignLanguage(prose: string, known: string[]): string | undefined {
  const text = (prose.slice(0, SAMPLED_CHARACTERS).match(PLAIN_WORD) ?? []).join(' ');
  const scores = francAll(text, { minLength: MIN_LENGTH });
  const [best] = scores[0]!;
  const lead = 1 - (scores.find(([language]) => known.includes(language))?.[1] ?? 0);
  return best !== 'und' && lead * Math.sqrt(text.length) > CLEAR_LEAD ? best : undefined;
}
