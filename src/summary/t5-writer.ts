import type { Cache } from '../model/hub.ts';
import type { Loans } from '../model/tokenizer.ts';
import { loadModel, type ModelOptions } from '../titles/model.ts';
import { sample } from '../titles/sample.ts';
import { MAX_SUMMARY_TOKENS } from './limits.ts';
import { methodCode } from './methods.ts';
import { t5Input } from './t5-input.ts';
import { NAME } from './tokens.ts';
import type { Writer } from './writer.ts';

/** `labels` has the words of each topic. */
export async function t5Writer(settings: ModelOptions, labels: string[][], cache: Cache): Promise<Writer> {
  const model = await loadModel(settings, cache);
  const { tokenizer, inputTokens } = model;
  return async (method, topics, random, options) => {
    const loans: Loans = [];
    const input = t5Input(method, topics, labels, tokenizer, inputTokens, loans);
    const [drawn] = await sample(model, [input], [random], options, MAX_SUMMARY_TOKENS);
    const respell = respeller(`${method.owner} ${methodCode(method)}`);
    return drawn!.map(({ tokens, ...rest }) => ({ ...rest, text: respell(tokenizer.decode(tokens, loans)) }));
  };
}

/** The model reads names split into words, so it may join "XMLReader" as "XmlReader". */
export function respeller(code: string): (sentence: string) => string {
  const names = new Set(code.match(NAME));
  const fold = (name: string) => name.toLowerCase().replaceAll('_', '');
  const compounds = [...names].filter((name) => /\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}|._./u.test(name));
  const spellings = new Map(compounds.reverse().map((name) => [fold(name), name]));
  // "filename" is English, whatever the code calls it.
  const looksLikeName = (word: string) => /.[\p{Lu}_]/u.test(word);
  return (sentence) =>
    sentence.replace(
      NAME,
      (word) => (looksLikeName(word) && !names.has(word) && spellings.get(fold(word))) || word,
    );
}
