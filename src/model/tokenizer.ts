import { Tokenizer as HubTokenizer } from '@huggingface/tokenizers';
import { LINE_BREAK, type TokenizerJson } from './vocabulary.ts';

const MARKED_BREAK = new RegExp(` ?${LINE_BREAK} ?`, 'g');

export class Tokenizer {
  readonly #inner: HubTokenizer;
  readonly #special: Set<number>;
  /** What the model expects before its input: `<s>` for CodeT5, nothing for T5. */
  readonly opening: number[];
  readonly end: number;

  constructor(json: TokenizerJson, endToken: number) {
    this.#special = new Set(json.added_tokens.filter((token) => token.special).map((token) => token.id));
    this.opening = json.post_processor?.cls ? [json.post_processor.cls[1]] : [];
    this.end = endToken;
    // A post that holds "</s>" means HTML, so no text may turn into a control token. No piece with a space can match.
    const { vocab } = json.model;
    const textOnly = Array.isArray(vocab)
      ? vocab.map((entry, id) => (this.#special.has(id) ? [` ${entry[0]}`, entry[1]] : entry))
      : vocab;
    this.#inner = new HubTokenizer(
      {
        ...json,
        added_tokens: json.added_tokens.filter((token) => !token.special),
        post_processor: null,
        model: { ...json.model, vocab: textOnly },
      },
      {},
    );
  }

  /** The text's own tokens, with nothing around them. */
  encode(text: string): number[] {
    return text ? this.#inner.encode(text, { add_special_tokens: false }).ids : [];
  }

  decode(ids: number[]): string {
    const text = ids.filter((id) => !this.#special.has(id) && this.#inner.id_to_token(id) !== undefined);
    if (text.length === 0) return '';
    return this.#inner.decode(text, { clean_up_tokenization_spaces: false }).replace(MARKED_BREAK, '\n');
  }
}
