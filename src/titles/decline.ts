import { type Content, wholeText } from '../post/content.ts';
import { foreignLanguage } from '../post/language.ts';
import { specificWords } from '../post/words.ts';
import type { Model } from './model.ts';

const SAMPLED_CHARACTERS = 300;

export const TOO_LITTLE =
  'The post has too little to make a title from; say what you did and what went wrong.';

/** Why any title for this post would be a guess, in a sentence for its author. */
export function reasonToDecline(
  content: Content,
  { tokenizer, languages }: Pick<Model, 'tokenizer' | 'languages'>,
): string | undefined {
  if (!canRead(content, tokenizer)) return 'The post is in a script that the model cannot read.';
  if (languages && foreignLanguage(content.prose, languages)) {
    const names = new Intl.DisplayNames('en', { type: 'language' });
    return `The post is not in a language that the model knows (${languages.map((code) => names.of(code)).join(', ')}).`;
  }
  // One word is enough for a whole question: "What is a monad?"
  const needed = /^(?:what|how|why|when|which)\b.*\?/i.test(content.prose) ? 1 : 2;
  return specificWords(wholeText(content)).length < needed ? TOO_LITTLE : undefined;
}

/** The model can copy letters that its vocabulary lacks, but they mean nothing to it. */
function canRead({ prose, code }: Content, tokenizer: Model['tokenizer']): boolean {
  const letters = (text: string) => text.match(/\p{L}/gu)?.length ?? 0;
  const start = `${prose.slice(0, SAMPLED_CHARACTERS)} ${code.join(' ').slice(0, SAMPLED_CHARACTERS)}`;
  return letters(tokenizer.decode(tokenizer.encode(start))) >= letters(start) / 2;
}
